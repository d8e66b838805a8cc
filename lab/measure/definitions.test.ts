import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { cellDetailSchema, cellSchema, FIGURES, GAME_METRIC, METRICS } from '../../reports/index.ts';
import { measureMatch } from './index.ts';
import { cellWith, command, measure, quietMatch, simulatorWindows } from './record.fixture.ts';

const rewind = (at, depth) => ({ kind: 'rewind', at, depth, cause: null });

describe('the ledger', () => {
  test('counts each outcome, and rates over the commands that could meet it', () => {
    const { metrics } = cellWith([
      ...command(0, 1100, 'cancel', 'onTime'),
      ...command(1, 1200, 'cancel', 'onTime'),
      ...command(2, 1300, 'cancel', 'cancelled'),
      ...command(3, 1400, 'cancel', 'dropped'),
      ...command(4, 1500, 'executeLater', 'deferred'),
      ...[5, 6, 7].flatMap((sequence) => command(sequence, 1600, 'executeLater', 'onTime')),
      ...command(8, 1700, 'executeLater', 'dropped'),
    ]);
    expect(metrics).toMatchObject({
      'commands.issued': 9,
      'commands.onTime': 5,
      'commands.deferred': 1,
      'commands.cancelled': 1,
      'commands.dropped': 2,
      'commands.unresolved': 0,
      cancelRate: 0.5,
      deferRate: 0.2,
    });
  });

  test('files a command by its scheduled time, however late it was issued or judged', () => {
    const [warmUp, warmUpVerdict] = command(0, 990, 'cancel', 'cancelled');
    const [last, lastVerdict] = command(1, 2999, 'cancel', 'onTime');
    const { metrics } = cellWith([{ ...warmUp, at: 1500 }, warmUpVerdict, { ...last, at: 3100 }, lastVerdict]);
    expect(metrics).toMatchObject({ 'commands.issued': 1, 'commands.onTime': 1, cancelRate: 0 });
  });

  test("asks the relay's log whether an unresolved command ran", () => {
    const entry = { index: 2, player: 0, sequence: 0, step: 70, type: 2, verdict: 'onTime' };
    const { metrics } = cellWith(
      [...command(0, 1100, 'cancel', 'unresolved'), ...command(1, 1200, 'cancel', 'unresolved')],
      ({ record }) => record.relay.push({ kind: 'logged', at: 1150, entry, askedStep: 70 }),
    );
    expect(metrics).toMatchObject({ 'commands.unresolved': 2, cancelRate: 0.5 });
  });
});

describe('waves', () => {
  test('leave out the warm-up, the drain and forward-only waves', () => {
    const wave = (at, duration, rewound) => ({ kind: 'wave', at, duration, rewound });
    const { metrics, players } = cellWith([
      ...[rewind(999, 50), rewind(1000, 3), rewind(2000, 7), rewind(3000, 60)],
      ...[wave(900, 90, true), wave(1010, 2, true), wave(1500, 40, false), wave(2010, 4, true)],
    ]);
    expect(metrics).toMatchObject({ 'rollbackDepth.count': 2, 'rollbackDepth.mean': 5, 'rollbackDepth.max': 7 });
    expect(metrics).toMatchObject({ 'waveDuration.count': 2, 'waveDuration.max': 4, wavesPerSecond: 0.75 });
    expect(players[0].metrics).toMatchObject({ wavesPerSecond: 1.5, rollbacksPerSecond: 1, resimulationRatio: 2 });
  });

  test('are choked only in a window that was never idle and fell short of the step rate', () => {
    const { players } = cellWith([], (match) => {
      Object.assign(simulatorWindows(match, 0)[1], { neverIdle: true, steps: 59 });
      Object.assign(simulatorWindows(match, 0)[2], { neverIdle: true, steps: 60 });
      Object.assign(simulatorWindows(match, 1)[1], { neverIdle: false, steps: 0 });
    });
    expect(players.map(({ metrics }) => metrics.chokedShare)).toEqual([0.5, 0]);
  });

  test('pool their samples over repeats before percentiles are taken', () => {
    const [calm, rough] = [quietMatch(), quietMatch()];
    calm.record.players[0].events.push(...Array.from({ length: 98 }, () => rewind(1500, 2)));
    rough.record.players[1].events.push(rewind(2500, 731), rewind(2600, 40));
    const { cell, detail } = measure(calm, rough);
    expect(cell.metrics).toMatchObject({ 'rollbackDepth.p95': 2, 'rollbackDepth.p99': 40, 'rollbackDepth.max': 731 });
    expect(cell.matches.map(({ metrics }) => metrics['rollbackDepth.count'])).toEqual([98, 2]);
    expect(detail.worst).toMatchObject({ match: 1, player: 1, at: 2500, what: 'a rollback of 731 steps' });
    expect(detail.players[1].timeline.depth).toEqual([0, 731]);
  });
});

describe('the view', () => {
  const received = (at, sequence) => ({ kind: 'received', at, player: 1, sequence, step: 0 });
  const shown = (at, player, sequence) => ({ kind: 'shown', at, player, sequence });

  test('grows staler through a choke in which no wave finishes', () => {
    const { metrics } = cellWith([received(1000, 0), received(2000, 1)]).players[0];
    expect(metrics['staleness.max']).toBeGreaterThan(1990);
    expect(metrics['staleness.mean']).toBeCloseTo(1000, -1);
    expect(metrics['waveDuration.p99']).toBeNull();
  });

  test('is as stale as the oldest command that it lacks, and not at all once it has them', () => {
    const events = [received(1000, 0), received(1100, 1), shown(1200, 1, 1), shown(1500, 1, 0)];
    const { metrics } = cellWith(events).players[0];
    expect(metrics).toMatchObject({ 'staleness.max': 497, 'staleness.p50': 0 });
  });

  test('times latencies from the scheduled time, for the player who saw the command', () => {
    const [issued, verdict] = command(0, 1100, 'cancel', 'onTime');
    const { players } = cellWith([{ ...issued, at: 1400 }, verdict, shown(1410, 0, 0)], ({ record }) =>
      record.players[1].events.push(shown(1500, 0, 0)),
    );
    expect(players[0].metrics).toMatchObject({ 'inputLatency.max': 310, 'deliveryLatency.count': 0 });
    expect(players[1].metrics).toMatchObject({ 'deliveryLatency.max': 400, 'inputLatency.count': 0 });
  });

  test('has no figures with frames off', () => {
    const { metrics } = cellWith([received(1000, 0)], ({ plan }) => {
      plan.players[0].client.device.frameRate = 0;
    }).players[0];
    for (const name of ['staleness', 'deliveryLatency', 'inputLatency', 'correction', 'frameTime']) {
      expect([metrics[`${name}.count`], metrics[`${name}.p50`]]).toEqual([null, null]);
    }
    expect(metrics.revokedEffects).toBeNull();
  });
});

test("CPU cost is work plus the throttle's waiting, and the host's share is null in sim", () => {
  const match = quietMatch();
  match.plan.players[0].client.device.slowdown = 4;
  for (const window of simulatorWindows(match, 0)) window.waited = 30;
  const { players, metrics } = measure(match).cell;
  expect(players[0].metrics).toMatchObject({ cpuMsPerSecond: 40, hostCpuMsPerSecond: 10, 'device.slowdown': 4 });
  expect(players[0].metrics).toMatchObject({ 'cpu.step': 6, 'cpu.copy': 3, 'cpu.waiting': 30, 'cpu.view': 4 });
  expect(metrics).toMatchObject({ cpuMsPerSecond: 25, bytesUpPerSecond: 500, bytesDownPerSecond: 700 });
  const [modelled] = measureMatch(match.plan, match.record, null, 'sim').players;
  expect(modelled.tally.scalars.hostCpuMsPerSecond).toBeUndefined();
});

test('what was not measured is null, and a true count of 0 is 0', () => {
  const { metrics } = cellWith([], (match) => {
    for (const player of [0, 1]) for (const window of simulatorWindows(match, player)) window.work = null;
  });
  expect(metrics).toMatchObject({ 'commands.issued': 0, 'rollbackDepth.count': 0, rollbacksPerSecond: 0 });
  expect(metrics).toMatchObject({ cancelRate: null, 'rollbackDepth.p99': null, cpuMsPerSecond: null });
});

test('a cell has every figure of the table, and is stored without loss', () => {
  const { cell, detail } = measure(quietMatch());
  const names = [...FIGURES.values()].filter(({ kind }) => kind === 'matches').map(({ name }) => name);
  expect(Object.keys(cell.metrics)).toEqual(names);
  expect(cellSchema.parse(JSON.parse(JSON.stringify(cell)))).toEqual(cell);
  expect(cellDetailSchema.parse(JSON.parse(JSON.stringify(detail)))).toEqual(detail);
});

test('the manual has the table of metrics as the code has it', () => {
  const manual = readFileSync(new URL('../../docs/metrics.md', import.meta.url), 'utf8');
  const byKind = (kind) => [...METRICS, GAME_METRIC].filter((metric) => metric.kind === kind);
  const rows = [...byKind('matches'), ...byKind('load')].map(
    ({ name, distribution, unit, better, floor, definition }) => {
      const judged = better === 'neither' ? '–' : `${better}, ${floor}`;
      return `| \`${name}\`${distribution ? ' *' : ''} | ${unit} | ${judged} | ${definition} |`;
    },
  );
  expect(manual.split(/\r?\n/).filter((line) => /^\| `[^|]*(\|[^|]*){3}\|$/.test(line))).toEqual(rows);
});
