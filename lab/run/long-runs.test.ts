import { existsSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { COUNTER_GAME, folderWith } from '../plan/experiment/experiment.fixture.ts';
import { gate } from '../tools/gate/index.ts';
import { mergeShards } from './merge.ts';
import { ProgressMeter } from './progress.ts';
import { COUNTER, ran } from './run.fixture.ts';

const FILE = {
  ...COUNTER,
  repeats: 2,
  network: { jitter: '10ms', loss: '5%' },
  matrix: { 'network.rtt': ['20ms', '80ms', '200ms', '300ms', '900ms'] },
  thresholds: [{ where: { 'network.rtt': '900ms' }, expect: 'cancelRate < 1%' }],
};

function stoppedAfter(cells, options = {}) {
  const stop = new AbortController();
  const onProgress = ({ cellsDone }) => cellsDone >= cells && stop.abort();
  return ran(FILE, { ...options, signal: stop.signal, onProgress });
}

describe('resuming', () => {
  it('has a partial report after an interruption, and then the cells of a whole run', async () => {
    const partial = await stoppedAfter(3);
    expect([partial.cells.length, partial.plannedCells, partial.exitCode, existsSync(partial.report)]).toEqual([
      3,
      5,
      3,
      true,
    ]);
    const [kept, damaged] = partial.cells.map(({ id }) => join(partial.dir, 'cells', id, 'cell.json'));
    const { ino, mtimeMs } = statSync(kept);
    writeFileSync(damaged, readFileSync(damaged).subarray(0, 100));
    const resumed = await ran(FILE, { out: partial.dir, resume: true });
    expect(resumed.cells).toEqual((await ran(FILE)).cells);
    expect(statSync(kept)).toMatchObject({ ino, mtimeMs });
  });

  it('refuses other settings, another game or other cells, but takes new thresholds', async () => {
    const { dir } = await stoppedAfter(1);
    const again = { out: dir, resume: true };
    const baseDir = folderWith({ 'counter.ts': COUNTER_GAME.replace('+= args.amount', '-= args.amount') });
    await expect(ran({ ...FILE, seed: 2 }, again)).rejects.toThrow(/other settings/);
    await expect(ran(FILE, { ...again, baseDir })).rejects.toThrow(/another game/);
    await expect(ran(FILE, { ...again, shard: '1/2' })).rejects.toThrow(/other cells/);
    expect((await ran({ ...FILE, thresholds: [] }, again)).exitCode).toBe(0);
  });
});

describe('shards', () => {
  const shard = async (text, settings = FILE) => (await ran(settings, { shard: text })).dir;
  const merged = (dirs) => mergeShards(dirs, folderWith());

  it('merge, in any order, into the cells, detail and verdict of a whole run', async () => {
    const whole = await ran(FILE);
    const { stored, exitCode } = await merged([await shard('3/3'), await shard('1/3'), await shard('2/3')]);
    const { cells, thresholds, plannedCells } = whole;
    expect(stored.results()).toMatchObject({ cells, thresholds, plannedCells, shard: null });
    expect(stored.detail(cells[4].id)).toEqual(whole.stored.detail(cells[4].id));
    expect(existsSync(stored.plans(cells[4].id)[0].game)).toBe(true);
    expect(exitCode).toBe(1);
  });

  it('are refused when missing, repeated, unlike or unfinished', async () => {
    const [one, two] = [await shard('1/2'), await shard('2/2')];
    await expect(merged([one])).rejects.toThrow(/Shard 2\/2 is missing/);
    await expect(merged([one, two, one])).rejects.toThrow(/Shard 1\/2 is repeated/);
    await expect(merged([one, await shard('2/3')])).rejects.toThrow(/splits into 2 and 3/);
    await expect(merged([one, await shard('2/2', { ...FILE, seed: 2 })])).rejects.toThrow(/differ in their settings/);
    await expect(merged([one, await shard('2/2', { ...FILE, thresholds: [] })])).rejects.toThrow(
      /different thresholds/,
    );
    await expect(merged([(await ran(COUNTER)).dir])).rejects.toThrow(/not a shard/);
    await expect(mergeShards([one, two], one, true)).rejects.toThrow(/one of the shards/);
    rmSync(join(two, 'cells/network.rtt-80ms/cell.json'));
    await expect(merged([one, two])).rejects.toThrow(/missing 1 of its 2 cells.*--resume/);
  });

  it('do not pass the gate one by one', async () => {
    const { dir, exitCode } = await ran({ ...FILE, thresholds: [] }, { shard: '1/2' });
    expect([exitCode, gate(dir).exitCode]).toEqual([0, 3]);
  });

  it.each(['0/2', '3/2', '2', 'a/b'])('are not %s', async (text) => {
    await expect(shard(text)).rejects.toThrow(/I from 1 to N/);
  });
});

it('estimates the time left for each runner by its own pace', () => {
  const cells = ['sim', 'sim', 'browser'].map((runner) => ({ runner, matchTime: 10_000 }));
  const meter = new ProgressMeter(cells, 3, 0);
  expect(meter.progress().timeLeft).toBeNull();
  meter.matchPlayed('sim', 10_000, 200);
  meter.cellStored();
  expect(meter.progress()).toEqual({ cellsDone: 1, cells: 3, shareDone: 1 / 3, timeLeft: 10_200 });
});
