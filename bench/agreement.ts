// How far `sim` is from `browser`, with costs calibrated on this host. It prints a Markdown table.
// Arguments keep only the cells with one of these conditions, such as `300ms 10% old-phone`.
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { mean } from 'd3-array';
import { markdownTable } from 'markdown-table';
import type { MeasuredCosts } from '../clients/internal.ts';
import { type MatchMeasurement, measureCell } from '../lab/measure/index.ts';
import { loadExperiment } from '../lab/plan/experiment/experiment.ts';
import { gamePath } from '../lab/plan/games/index.ts';
import { measuring } from '../lab/run/runners.ts';
import { openRunner } from '../lab/runners/live/index.ts';
import { measureCosts } from '../lab/tools/calibrate/measure-costs.ts';
import type { Cell } from '../reports/index.ts';
import { scratchRun } from './browser/scratch-run.ts';
import { checkBound } from './engine/bound.ts';

interface Compared {
  readonly metric: string;
  readonly heading: string;
  /** The error that counts as agreement, given the browser's figure. */
  bound(real: number): number;
  text(figure: number): string;
}

const COMPARED: readonly Compared[] = [
  { metric: 'rollbackDepth.p50', heading: 'Median depth', bound: () => 1, text: String },
  { metric: 'rollbackDepth.p95', heading: 'p95 depth', bound: () => 1, text: String },
  { metric: 'wavesPerSecond', heading: 'Waves/s', bound: (real) => 0.15 * real, text: (rate) => rate.toFixed(0) },
  { metric: 'cpuMsPerSecond', heading: 'CPU ms/s', bound: (real) => 0.2 * real, text: (cost) => cost.toFixed(0) },
  { metric: 'cancelRate', heading: 'Cancelled %', bound: () => 0.02, text: (share) => (100 * share).toFixed(1) },
];

const ROUND_TRIPS = ['20ms', '40ms', '70ms', '110ms', '170ms', '300ms'];
const LOSSES = ['0%', '0.5%', '1%', '2%', '10%'];
const DEVICES = ['mid-phone', 'low-phone', 'old-phone'];
const ENTITIES = 1000;
/** On a shared host one match's CPU cost scatters by about 12%, which fewer matches would take for the model's error. */
const PASSES = 4;

// Each round trip with each loss. The devices take turns, so that each meets every round trip and every loss.
const asked = process.argv.slice(2);
const conditions = ROUND_TRIPS.flatMap((rtt, row) =>
  LOSSES.map((loss, column) => [rtt, loss, DEVICES[(row + column) % DEVICES.length]]),
).filter((own) => asked.length === 0 || own.some((condition) => asked.includes(condition)));
if (conditions.length === 0) throw new Error(`Name some of ${[...ROUND_TRIPS, ...LOSSES, ...DEVICES].join(' ')}`);

const players = conditions.map(([rtt, loss, device]) => Array(2).fill({ network: { rtt, loss }, device }));
const settings = { gameOptions: { entities: ENTITIES }, warmup: '2s', duration: '7s', matrix: { players } };

async function calibrate(): Promise<MeasuredCosts> {
  const set = [`gameOptions.entities=${ENTITIES}`, 'duration=7s', 'repeats=2'];
  const { samples, disturbance } = await measureCosts({ game: 'arena', set });
  if (disturbance) throw new Error(disturbance);
  const [{ at, ...costs }] = samples;
  return costs;
}

/** A cell's matches are minutes apart, with calibrations around them, so that no spell of the host decides a figure. */
async function playInBrowsers(): Promise<{ played: Cell[]; calibrations: MeasuredCosts[] }> {
  const calibrations = [await calibrate()];
  const experiment = await loadExperiment({ ...settings, runner: 'browser', repeats: PASSES });
  const cells = await Promise.all(experiment.cells.map(({ index }) => experiment.cell(index)));
  const matches = cells.map((): MatchMeasurement[] => []);
  const runner = measuring(await openRunner('browser', [cells[0].plan(0)], { capacity: 1 }));
  try {
    for (let pass = 0; pass < PASSES; pass++) {
      for (const [index, cell] of cells.entries()) {
        const { measurement } = await runner.play(cell.plan(pass, runner.score), new AbortController().signal);
        matches[index].push(measurement);
      }
      calibrations.push(await calibrate());
    }
  } finally {
    await runner.close();
  }
  return {
    played: cells.map((cell, index) => measureCell(cell.asked(runner.score), matches[index]).cell),
    calibrations,
  };
}

async function simulate(calibrations: readonly MeasuredCosts[]): Promise<Cell[]> {
  const kinds = Object.keys(calibrations[0]) as (keyof MeasuredCosts)[];
  const costs = Object.fromEntries(kinds.map((kind) => [kind, mean(calibrations, (own) => own[kind])]));
  const folder = mkdtempSync(join(tmpdir(), 'zerolag-bench-'));
  const game = join(folder, 'arena.js');
  const arena = JSON.stringify(gamePath('arena', '.'));
  writeFileSync(
    game,
    `import arena from ${arena}; export default { ...arena, costs: () => (${JSON.stringify(costs)}) };`,
  );
  return scratchRun({ ...settings, game, runner: 'sim', repeats: 4 }).finally(() =>
    rmSync(folder, { recursive: true }),
  );
}

const { played, calibrations } = await playInBrowsers();
console.table(calibrations);
const simulated = await simulate(calibrations);

const rows = played.map((cell, index) => {
  for (const text of [...cell.reasons, ...cell.warnings]) console.error(`${conditions[index].join(' ')}: ${text}`);
  return COMPARED.map(({ metric, bound, text }) => {
    const [sim, real] = [simulated[index], cell].map(({ status, metrics }) => status === 'ok' && metrics[metric]);
    if (typeof sim !== 'number' || typeof real !== 'number') return { agrees: false, text: cell.status };
    const agrees = Math.abs(sim - real) <= bound(real);
    return { agrees, text: agrees ? `${text(sim)} / ${text(real)}` : `**${text(sim)} / ${text(real)}**` };
  });
});

console.log('\nEach figure is sim / browser; bold ones are outside their bound.\n');
console.log(
  markdownTable(
    [
      ['Round trip', 'Loss', 'Device', ...COMPARED.map(({ heading }) => heading)],
      ...rows.map((figures, index) => [...conditions[index], ...figures.map(({ text }) => text)]),
    ],
    { alignDelimiters: false },
  ),
  '\n',
);
const agreeing = rows.filter((figures) => figures.every(({ agrees }) => agrees)).length;
checkBound(`cells of ${rows.length} that agree on all five`, agreeing, 'at least', Math.ceil(0.9 * rows.length));
