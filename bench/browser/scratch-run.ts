import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { ExperimentSettings } from '../../lab/plan/experiment/schema.ts';
import { type RunOptions, runExperiment } from '../../lab/run/run.ts';
import type { Cell } from '../../reports/index.ts';

/** Runs an experiment as `zerolag run` does, in a folder that is then removed. */
export async function scratchRun(from: string | ExperimentSettings, options: RunOptions = {}): Promise<Cell[]> {
  const out = mkdtempSync(join(tmpdir(), 'zerolag-bench-'));
  try {
    return [...(await runExperiment(from, { ...options, out })).stored.cells()];
  } finally {
    rmSync(out, { recursive: true });
  }
}
