import { join } from 'node:path';
import { parse } from 'papaparse';
import { expect, test } from 'vitest';
import { renderCsv, renderMarkdown } from '../../reports/index.ts';
import { compareRuns } from '../compare/compare-runs.ts';
import { runOf } from '../compare/runs.fixture.ts';
import { COUNTER_GAME, folderWith } from '../plan/experiment/experiment.fixture.ts';
import { loadExperiment } from '../plan/experiment/experiment.ts';
import { parseExpectation } from '../plan/experiment/threshold.ts';
import { useNodeStacks } from '../plan/games/stacks.fixture.ts';
import { simulateMatch } from '../runners/sim/index.ts';
import { measureCell, measureMatch } from './index.ts';
import { judgeThresholds } from './thresholds.ts';

/** Each seat has its own total, which starts at the seat's number times `headStart`. */
const RACE = `
import { command, defineGame, defineGameModule, t } from 'zerolag-lab/engine';
const game = defineGame({
  name: 'race',
  options: { headStart: 0 },
  commands: { add: command({ amount: t.u8 }) },
  state: () => t.struct({ totals: t.list(t.struct({ total: t.i32 }), 4) }),
  setup(state, { players, options }) {
    for (let seat = 0; seat < players; seat++) state.totals.add().total = seat * options.headStart;
  },
  step(state, commands) {
    for (const { type, player, args } of commands) if (type === 'add') state.totals.at(player).total += args.amount;
  },
});
export default defineGameModule({
  game,
  bots: {},
  randomArgs: { add: (random) => ({ amount: random.int(10) }) },
  outcomes(state, { players }) {
    const score = Array.from({ length: players }, (_, seat) => state.totals.at(seat).total);
    return { score, debt: Float64Array.from(score, (total) => -total), first: score.map((_, seat) => (seat ? null : 1)) };
  },
});`;

const adding = (amount) => ({ script: [{ command: 'add', at: '100ms', args: { amount } }] });

async function cellOf(settings, source = RACE) {
  const game = join(folderWith({ 'game.ts': source }), 'game.ts');
  const planned = await (await loadExperiment({ game, warmup: '500ms', duration: '1s', ...settings })).cell(0);
  const { module } = planned.game;
  const measured = (plan) => measureMatch(plan, simulateMatch(plan, module), module.game, 'sim', module.outcomes);
  return measureCell(planned.asked(), planned.plans().map(measured)).cell;
}

const winRates = ({ players }) => players.map(({ metrics }) => metrics.winRate);

test("a game's own figures are filed under each player, and pooled in the cell", async () => {
  const cell = await cellOf({ players: [adding(3), adding(7)], repeats: 2 });
  expect(cell.metrics).toMatchObject({ 'game.score.mean': 5, 'game.score.count': 4, 'game.debt.max': -3 });
  expect(cell.players[1].metrics).toMatchObject({ 'game.debt.p50': -7, 'game.first.count': 0, winRate: 1 });
  expect(cell.players[1].intervals).toMatchObject({ 'game.score.mean': [7, 7], winRate: [expect.closeTo(0.34), 1] });
  const thresholds = ['players.0.game.debt.mean < -2', 'players.0.winRate > 50%', 'game.none.mean > 0'];
  const judged = judgeThresholds(
    thresholds.map((expect) => ({ expect, where: {} })),
    [cell],
  );
  expect(judged.map(({ outcome }) => outcome)).toEqual(['passed', 'failed', 'noData']);
  expect(() => parseExpectation('game.score > 2')).toThrow('such as game.score.p95');
});

test.each([
  [
    [5, 5],
    [0.5, 0.5],
  ],
  [
    [5, 5, 5],
    [0.5, 0.5, 0.5],
  ],
  [
    [5, 2, 5, 2],
    [1, 0, 1, 0],
  ],
  [[5], [null]],
])('scores of %j give win rates of %j', async (scores, rates) => {
  expect(winRates(await cellOf({ players: scores.map(adding) }))).toEqual(rates);
});

test('a cancelled command counts for nothing, although its author saw it run', async () => {
  const players = [adding(1), { ...adding(9), network: { rtt: '600ms' } }];
  const events = [{ player: 1, at: '0s', for: '500ms', network: { loss: '100%' } }];
  expect(winRates(await cellOf({ players, events, transport: 'udp', warmup: '3s' }))).toEqual([1, 0]);
});

test('outcomes are told which commands ran and which were cancelled', async () => {
  const counts = '[commands, cancelled].map((all) => all.filter(({ type }) => type === "add").length)';
  const source = COUNTER_GAME.replace(
    '  bots:',
    `  outcomes: (_, { commands, cancelled }) => ({ n: ${counts} }),\n  bots:`,
  );
  const script = [{ command: 'add', at: '0s', every: '300ms' }];
  const cell = await cellOf(
    { players: [adding(1), { script, network: { rtt: '600ms' } }], duration: '1100ms' },
    source,
  );
  expect(cell.players.map(({ metrics }) => metrics['game.n.mean'])).toEqual([1, 4]);
});

test("rotating the seats takes a seat's head start out, and figures follow the entry", async () => {
  const players = [adding(1), { ...adding(2), network: { rtt: '100ms' } }, adding(3)];
  const settings = { players, gameOptions: { headStart: 100 }, repeats: 3 };
  expect(winRates(await cellOf(settings))).toEqual([0, 0, 1]);
  const cell = await cellOf({ ...settings, rotateSeats: true });
  expect(winRates(cell)).toEqual(Array(3).fill(0.333333));
  expect(cell.players.map(({ metrics }) => metrics['game.score.mean'])).toEqual([101, 102, 103]);
  expect(cell.players.map(({ link }) => Math.round(link.up.delayMean))).toEqual([0, 50, 0]);
  expect(cell.warnings).toEqual([]);
  expect((await cellOf({ ...settings, rotateSeats: true, repeats: 1 })).warnings).toEqual([
    expect.stringContaining('a multiple of 3'),
  ]);
});

test.each([
  ['() => ({ score: [1] })', 'outcomes gave [ 1 ] for score. Give a finite number for each of the 2 seats.'],
  ['() => ({ rate: [0 / 0, 1] })', 'outcomes gave [ NaN, 1 ] for rate'],
  ['() => ({ score: 3 })', 'outcomes gave 3 for score'],
  ['() => [1, 2]', 'Return an object'],
  ['async () => ({})', 'Return an object'],
  ['() => ({ "hit rate": [1, 2] })', 'named a figure "hit rate"'],
  ['(state) => state.none.score', /outcomes threw: TypeError: .* \(game.ts, line \d+\)/],
])('outcomes of %s fail the cell, and say why', async (outcomes, reason) => {
  useNodeStacks();
  const cell = await cellOf({}, COUNTER_GAME.replace('  bots:', `  outcomes: ${outcomes},\n  bots:`));
  expect(cell.status).toBe('failed');
  expect(cell.reasons[0]).toMatch(reason);
});

test("the CSV and the Markdown hold each player's outcomes with their intervals", async () => {
  const results = runOf(await cellOf({ players: [adding(3), adding(7)], repeats: 4 }));
  expect(parse(renderCsv({ results }), { header: true, dynamicTyping: true }).data[0]).toMatchObject({
    'game.debt.mean': -5,
    'players.1.winRate': 1,
    'players.1.winRate:low': expect.closeTo(0.51),
    'players.0.game.score.mean:high': 3,
  });
  expect(renderMarkdown({ results })).toContain('| 1 | 100% (51% to 100%) | 7 (7 to 7) |');
});

test('the gate fails when a match that was even becomes one-sided, and not the other way round', async () => {
  const settings = { script: [{ command: 'add', every: '200ms' }], repeats: 30 };
  const even = runOf(await cellOf(settings));
  const oneSided = runOf(await cellOf({ ...settings, gameOptions: { headStart: 100 } }));
  expect(compareRuns(oneSided, even)).toMatchObject({ verdict: 'worse', summary: expect.stringContaining('winRate') });
  expect(compareRuns(even, oneSided).verdict).toBe('better');
  for (const [current, baseline] of [
    [even, oneSided],
    [oneSided, even],
  ]) {
    expect(compareRuns(current, baseline, { metrics: ['game.score.mean'] }).verdict).toBe('worse');
  }
});

test('a baseline from before the game had outcomes is still identical', async () => {
  const withOutcomes = COUNTER_GAME.replace('  bots:', '  outcomes: () => ({ score: [1, 2] }),\n  bots:');
  const [before, after] = [runOf(await cellOf({}, COUNTER_GAME)), runOf(await cellOf({}, withOutcomes))];
  expect(compareRuns(after, before).cells[0].identical).toBe(true);
  expect(compareRuns(after, before, { metrics: ['winRate'] }).verdict).toBe('inconclusive');
});
