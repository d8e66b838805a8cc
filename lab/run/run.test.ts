import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { summaryOf } from '../cli/summary.ts';
import { measureMatch } from '../measure/index.ts';
import { folderWith } from '../plan/experiment/experiment.fixture.ts';
import { loadGame } from '../plan/games/index.ts';
import { simulateMatch } from '../runners/sim/index.ts';
import { openRun } from '../store/run-folder.ts';
import { COUNTER, ran, SHORT } from './run.fixture.ts';

describe('a run', () => {
  it('stores results, a report, and each cell with its histograms and replays', async () => {
    const run = await ran({ ...SHORT, repeats: 2, matrix: { 'network.rtt': ['40ms', '160ms'] } });
    const { cells } = JSON.parse(readFileSync(join(run.dir, 'results.json'), 'utf8'));
    expect(cells.map(({ params, status }) => [params, status])).toEqual([
      [{ 'network.rtt': '40ms' }, 'ok'],
      [{ 'network.rtt': '160ms' }, 'ok'],
    ]);
    expect(cells[1].metrics['link.rtt.p50']).toBeCloseTo(160, -1);
    expect(run.stored.detail(cells[1].id).histograms).toHaveProperty('rollbackDepth');
    expect(run.stored.replay(cells[1].id, 1).settings.seed).toBe(cells[1].matches[1].seed);
    expect([run.exitCode, existsSync(run.report)]).toEqual([0, true]);
  });

  it('gives a cell after one with a rate limit the same result as alone, with any number of workers', async () => {
    const file = {
      ...SHORT,
      repeats: 2,
      network: { rtt: '60ms', jitter: '9ms', loss: '3%' },
      matrix: { 'network.rate': ['40kbit', 0] },
    };
    const { cells } = await ran(file);
    expect(cells[0].metrics).not.toEqual(cells[1].metrics);
    expect((await ran(file, { cell: cells[1].id })).cells).toEqual([cells[1]]);
    expect((await ran(file, { workers: 3 })).cells).toEqual(cells);
  });

  it('can play a match again from its folder alone, once the game and the recording are gone', async () => {
    const { dir, cells } = await ran({ ...COUNTER, repeats: 2, network: { trace: 'ping.txt' } });
    for (const name of ['counter.ts', 'ping.txt']) rmSync(join(dir, '..', name));
    const plan = openRun(dir).plans('default')[1];
    const module = await loadGame(plan.game);
    expect(measureMatch(plan, simulateMatch(plan, module), module.game, 'sim').finalHash).toBe(cells[0].finalHashes[1]);
  });

  it("issues a stored match's commands again, whatever the seed", async () => {
    const first = await ran({ ...COUNTER, warmup: '500ms' });
    const script = { replay: join(first.dir, 'cells/default/match-0.replay') };
    const again = await ran({ ...COUNTER, warmup: '500ms', seed: 99, script });
    const commandsOf = ({ stored }) =>
      stored
        .replay('default', 0)
        .log.filter(({ type }) => type > 1)
        .map(({ player, step, payload }) => `${player} ${step} ${payload}`)
        .sort();
    expect(commandsOf(first).length).toBeGreaterThan(20);
    expect(commandsOf(again)).toEqual(commandsOf(first));
  });

  it('leaves an earlier run alone unless told to replace it, and other files always', async () => {
    const out = folderWith({ 'notes.txt': 'mine' });
    await ran({ ...COUNTER, matrix: { seed: [1] } }, { out });
    await expect(ran(COUNTER, { out })).rejects.toThrow(/holds an earlier run.*--overwrite/);
    await expect(ran({ ...COUNTER, seed: -1 }, { out, overwrite: true })).rejects.toThrow(/seed/);
    expect(openRun(out).results().cells[0].id).toBe('seed-1');
    await ran(COUNTER, { out, overwrite: true });
    expect([existsSync(join(out, 'cells/seed-1')), readFileSync(join(out, 'notes.txt'), 'utf8')]).toEqual([
      false,
      'mine',
    ]);
    await expect(ran(COUNTER, { out: folderWith({ 'cells/a': '' }), overwrite: true })).rejects.toThrow(
      /not a run's folder/,
    );
  });

  it('names a damaged file, and one from a later release', async () => {
    const dir = folderWith({ 'results.json': '{ "format": 2 }' });
    expect(() => openRun(dir)).toThrow(/format 2.*Upgrade/);
    writeFileSync(join(dir, 'results.json'), '{ "format": 1, "cel');
    expect(() => openRun(dir)).toThrow(/results.json is damaged/);
    expect(() => openRun(folderWith())).toThrow(/holds no run/);
  });
});

describe('the verdict', () => {
  const matrix = { 'network.rtt': ['20ms', '1s'] };

  it('fails with the cells that miss a threshold, and only those it names', async () => {
    const thresholds = ['cancelRate < 1%', { where: { 'network.rtt': '0.02s' }, expect: 'link.rtt.p50 <= 0.03s' }];
    const run = await ran({ ...SHORT, matrix, thresholds });
    expect(run.exitCode).toBe(1);
    expect(run.thresholds).toMatchObject([
      { outcome: 'failed', matched: 2, misses: [{ cell: 'network.rtt-1s', value: 1 }] },
      { outcome: 'passed', matched: 1 },
    ]);
    const summary = summaryOf(run, 80);
    expect(summary).toMatch(/✗ cancelRate < 1%: holds in 1 of 2\n {2}100%: zerolag run .* --cell network.rtt-1s/);
    expect(
      summary
        .split('\n\n')[0]
        .split('\n')
        .every((line) => line.length <= 80),
    ).toBe(true);
  });

  it("judges one player's figure", async () => {
    const thresholds = ['players.0.cancelRate == 0', 'players.1.cancelRate == 0'];
    const run = await ran({ ...SHORT, players: [{}, { network: { rtt: '1s' } }], thresholds });
    expect(run.thresholds.map(({ outcome }) => outcome)).toEqual(['passed', 'failed']);
  });

  it('leaves out a threshold for cells that were not chosen', async () => {
    const thresholds = [{ where: { 'network.rtt': '1s' }, expect: 'cancelRate < 1%' }];
    expect(await ran({ ...SHORT, matrix, thresholds }, { cell: 'network.rtt-20ms' })).toMatchObject({
      exitCode: 0,
      thresholds: [],
    });
  });

  it('is never a pass without samples, but is one for a true count of 0', async () => {
    const idle = { ...COUNTER, script: 'idle' };
    expect((await ran({ ...idle, thresholds: ['rollbackDepth.p99 <= 3'] })).exitCode).toBe(3);
    expect((await ran({ ...idle, thresholds: ['rollbackDepth.count == 0', 'commands.cancelled < 1'] })).exitCode).toBe(
      0,
    );
  });

  it('loses no other cell to a game that throws, ends its thread or hangs', async () => {
    const faults = ['throw', 'exit', 'none', 'hang'];
    const run = await ran({ ...COUNTER, matrix: { 'gameOptions.fault': faults }, thresholds: ['cancelRate < 1%'] });
    expect(run.cells.map(({ status, reasons }) => `${status} ${reasons}`)).toEqual([
      expect.stringMatching(/^failed .*step 30.*out of cheese.*counter.ts/),
      expect.stringMatching(/^failed .*ended its thread/),
      'ok ',
      expect.stringMatching(/^failed The game hung.*counter.ts, line 16/),
    ]);
    expect([run.exitCode, run.thresholds[0].outcome]).toEqual([3, 'noData']);
  });

  it('ranks a desync above a crash', async () => {
    const run = await ran({ ...COUNTER, matrix: { 'gameOptions.fault': ['throw', 'random'] } });
    expect([run.exitCode, run.cells[1].status]).toEqual([1, 'desync']);
  });

  it('ends, with a report, when the link is dead at the end of the match', async () => {
    const run = await ran({ ...SHORT, events: [{ at: '1s', network: { loss: '100%' } }] });
    expect(run.cells[0]).toMatchObject({ status: 'ok', metrics: { 'commands.unresolved': 0 } });
    expect(existsSync(run.report)).toBe(true);
  });
});
