import { type Overview, overviewOf } from '../../reports/index.ts';
import { EXIT_CODES, type ExitCode } from '../exit.ts';
import { type Manifest, writeManifest } from '../store/manifest.ts';
import { writeResults } from '../store/results-file.ts';
import { headerOf, openRun, type StoredRun, storedCells } from '../store/run-folder.ts';
import { writeReportOf } from './report/index.ts';

export interface Conclusion {
  readonly stored: StoredRun;
  readonly overview: Overview;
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
  const report = writeReportOf(stored, {});
  const overview = overviewOf({ results: { ...header, cells: stored.cells() } });
  return { stored, overview, report, exitCode: EXIT_CODES[overview.verdict.outcome] };
}
