import { mkdirSync } from 'node:fs';
import { basename, extname, join } from 'node:path';
import { attachment, renderHtml, type Tuning, type TuningFile, tuningAnswer } from '../../../reports/index.ts';
import { pageBundle } from '../../run/report/page-bundle.ts';
import { freshFolder } from '../../store/claim-folder.ts';
import { StorageError } from '../../store/storage-error.ts';
import { writeWhole } from '../../store/stored-json.ts';

/** Writes `tuning.json` and its page into `out`, or a new folder under `runs/`, and returns the page's path. */
export function writeTuning(experiment: string, tunings: readonly Tuning[], out?: string): Promise<string> {
  const name = basename(experiment, extname(experiment));
  const dir = out ?? freshFolder(`${name}-tuning`);
  const json = JSON.stringify({ format: 1, name, tunings } satisfies TuningFile);
  const cover = { title: `Tuning ${name}`, answer: tunings.map((tuning) => tuningAnswer(tuning)[0]).join(' ') };
  return StorageError.around(dir, async () => {
    mkdirSync(dir, { recursive: true });
    writeWhole(join(dir, 'tuning.json'), `${json}\n`);
    writeWhole(join(dir, 'tuning.html'), renderHtml(cover, pageBundle(), [attachment('tuning', json)]));
    return join(dir, 'tuning.html');
  });
}
