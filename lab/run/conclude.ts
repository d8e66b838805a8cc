import type { ExitCode } from '../exit.ts';
import { exitCodeOf } from '../measure/verdict.ts';
import { type Manifest, writeManifest } from '../store/manifest.ts';
import { writeResults } from '../store/results-file.ts';
import { headerOf, openRun, type StoredRun, storedCells } from '../store/run-folder.ts';
import { writeReport } from './report/index.ts';

export interface Conclusion {
  readonly stored: StoredRun;
  /** The path of `report.html`. */
  readonly report: string;
  readonly exitCode: ExitCode;
}

/** Judges the cells that are stored, and writes `results.json` and the report. */
export async function conclude(dir: string, manifest: Manifest): Promise<Conclusion> {
  writeManifest(dir, manifest);
  const header = headerOf(manifest, storedCells(dir, manifest));
  writeResults(dir, header, storedCells(dir, manifest));
  const stored = openRun(dir);
  return { stored, report: await writeReport(dir, {}), exitCode: exitCodeOf({ ...header, cells: stored.cells() }) };
}
