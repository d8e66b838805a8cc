// How far `sim` is from `browser`, with costs calibrated on this host. It prints a Markdown table.
// Arguments keep only the cells whose name holds one of them, such as `3g WebSocket`. `--recording FILE` adds a cell.
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { mean } from 'd3-array';
import type { MeasuredCosts } from '../clients/internal.ts';
import { type MatchMeasurement, measureCell } from '../lab/measure/index.ts';
import { loadExperiment } from '../lab/plan/experiment/experiment.ts';
import type { PlannedCell } from '../lab/plan/experiment/planned-cell.ts';
import { gamePath } from '../lab/plan/games/index.ts';
import { measuring } from '../lab/run/runners.ts';
import { openRunner } from '../lab/runners/live/index.ts';
import { measureCosts } from '../lab/tools/calibrate/measure-costs.ts';
import type { Cell } from '../reports/index.ts';
import { agreementCells } from './agreement/cells.ts';
import { printAgreement } from './agreement/compare.ts';
import { scratchRun } from './browser/scratch-run.ts';
import { checkBound } from './engine/bound.ts';

const ENTITIES = 1000;
/** On a shared host one match's CPU cost scatters by about 12%, which fewer matches would take for the model's error. */
const PASSES = 4;
/** More than the browsers play, since they are cheap and chance would add to the error. */
const SIMULATED_MATCHES = 12;
/** The check is of use only if it visits the edge: so many cells must cancel a share of shots in this range. */
const EDGE = { cells: 10, from: 0.02, to: 0.6 } as const;

const { values, positionals } = parseArgs({ options: { recording: { type: 'string' } }, allowPositionals: true });
const every = agreementCells(values.recording);
const chosen = every.filter(({ name }) => positionals.length === 0 || positionals.some((part) => name.includes(part)));
if (chosen.length === 0) throw new Error(`Name some of: ${every.map(({ name }) => name).join('; ')}`);
if (values.recording === undefined) console.log('No cell plays a recording: name one with --recording FILE.');

const experiments = chosen.map(({ settings }) => ({
  gameOptions: { entities: ENTITIES },
  warmup: '2s',
  duration: '12s',
  ...settings,
}));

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
  const cells: PlannedCell[] = [];
  for (const settings of experiments)
    cells.push(await (await loadExperiment({ ...settings, runner: 'browser', repeats: PASSES })).cell(0));
  const matches = cells.map((): MatchMeasurement[] => []);
  const runner = measuring(
    await openRunner(
      'browser',
      cells.map((cell) => cell.plan(0)),
      { capacity: 1 },
    ),
  );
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
  const cells: Cell[] = [];
  try {
    for (const [index, settings] of experiments.entries()) {
      const repeats = chosen[index].isRecorded ? PASSES : SIMULATED_MATCHES;
      cells.push(...(await scratchRun({ ...settings, game, runner: 'sim', repeats })));
    }
  } finally {
    rmSync(folder, { recursive: true });
  }
  return cells;
}

const { played, calibrations } = await playInBrowsers();
console.table(calibrations);
const simulated = await simulate(calibrations);

const rows = played.map((real, index) => ({
  name: `${chosen[index].name}, on ${chosen[index].settings.device}`,
  model: simulated[index],
  real,
}));
const agreeing = printAgreement('sim / browser', rows);
checkBound(`cells of ${rows.length} that agree on all six`, agreeing, 'at least', Math.ceil(0.9 * rows.length));
if (chosen.length === every.length) {
  const shares = played.map(({ metrics }) => metrics.cancelRate ?? 0);
  const atEdge = shares.filter((share) => share >= EDGE.from && share <= EDGE.to).length;
  checkBound('cells that cancel between 2% and 60% in browsers', atEdge, 'at least', EDGE.cells);
}
