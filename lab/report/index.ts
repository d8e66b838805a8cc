import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { renderMarkdown } from '../../reports/index.ts';
import { openRun } from '../run/run-folder.ts';

export interface ReportOptions {
  /** A run's folder or its `results.json`. */
  readonly baseline?: string | undefined;
}

/** Writes `report.html` into a run's folder and returns its path. */
export async function writeReport(dir: string, _options: ReportOptions = {}): Promise<string> {
  const run = openRun(dir);
  const text = renderMarkdown({ results: { ...run.header(), cells: run.cells() } });
  const path = join(run.dir, 'report.html');
  await writeFile(path, `<!doctype html><meta charset="utf-8"><pre>${text.replaceAll('<', '&lt;')}</pre>`);
  return path;
}
