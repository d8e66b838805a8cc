// The peak memory of a whole run in `sim`, report included, at 1,000 and at 10,000 cells.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { execaNode } from 'execa';
import { summaryOf } from '../lab/cli/summary.ts';
import { runExperiment } from '../lab/run/run.ts';

const BOUND = 2;

const series = (count: number, unit: string): string[] =>
  Array.from({ length: count }, (_, index) => `${index + 1}${unit}`);

/** Prints this process's peak resident memory in MiB, which includes that of its worker threads. */
async function runAndPrint(cells: number, out: string): Promise<void> {
  const settings = {
    duration: '1s',
    warmup: 0,
    gameOptions: { entities: 2 },
    matrix: { 'network.rtt': series(100, 'ms'), 'network.jitter': series(cells / 100, '00us') },
    thresholds: ['cancelRate < 1%'],
  };
  const conclusion = await runExperiment(settings, { out, workers: 2 });
  const summary = summaryOf(conclusion, 100);
  if (conclusion.overview.verdict.outcome !== 'passed' || conclusion.overview.rows.length < cells)
    throw new Error(`The run did not pass:\n${summary}`);
  console.log(process.resourceUsage().maxRSS / 1024);
}

async function peakAt(cells: number): Promise<number> {
  const out = mkdtempSync(join(tmpdir(), 'zerolag-bench-'));
  try {
    const { stdout, durationMs } = await execaNode(fileURLToPath(import.meta.url), [String(cells), out]);
    console.log(
      `${cells.toLocaleString('en-US')} cells: ${Number(stdout).toFixed(0)} MiB in ${(durationMs / 1000).toFixed(0)} s`,
    );
    return Number(stdout);
  } finally {
    rmSync(out, { recursive: true, force: true });
  }
}

const [cells, out] = process.argv.slice(2);
if (out) {
  await runAndPrint(Number(cells), out);
} else {
  const [few, many] = [await peakAt(1000), await peakAt(10_000)];
  console.log(`Ten times the cells take ${(many / few).toFixed(2)} times the memory (bound: under ${BOUND}).`);
  process.exitCode = many / few < BOUND ? 0 : 1;
}
