import { expect, test } from 'vitest';
import { LinearRun, matchSettings, Simulator, t } from '../internal.ts';
import { menagerie } from '../menagerie.fixture.ts';
import { tally } from '../tally.fixture.ts';

const MIB = 1 << 20;
const shot = (step) => ({ player: 1, sequence: step, step, type: 2, payload: new Uint8Array(0) });

/** Plays with a command every `every` steps, each 6 steps late, and holds every hash against a linear run. */
function play(game, { steps, every = 1, sealLag = 15, watch = () => {} }) {
  const settings = matchSettings({ endStep: steps });
  const linear = new LinearRun(game, settings);
  const hashes = [];
  const output = { wave() {}, effect() {}, hash: (step, hash) => hashes.push([step, hash]) };
  const simulator = new Simulator(game, settings, output);
  const units = { step: 0, snapshot: 0, depths: new Set() };
  for (let present = 1; present <= steps + sealLag; present++) {
    const late = present - 7;
    if (late >= 0 && late < steps - 7 && late % every === 0) {
      simulator.receive({ kind: 'add', command: shot(late) });
      linear.add(shot(late));
    }
    simulator.receive({ kind: 'present', step: Math.min(present, steps) });
    simulator.receive({ kind: 'seal', step: present - sealLag });
    for (let work = simulator.advance(); work !== 'idle'; work = simulator.advance()) {
      if (work === 'rewind') units.depths.add(simulator.rewindDepth);
      else units[work]++;
      watch(simulator.history);
    }
  }
  const truth = Array.from({ length: steps / 10 }, (_, index) => {
    linear.advanceTo(10 * (index + 1));
    return [linear.step, linear.hash()];
  });
  expect(hashes).toEqual(truth);
  return units;
}

test.each([1, 3])('dear snapshots are kept where a command every %i steps will need them, and few besides', (every) => {
  const [cheap, dear] = [0, 40_000].map((padding) => play(menagerie({ padding }), { steps: 300, every }));
  expect(dear.snapshot).toBeLessThan(0.6 * cheap.snapshot);
  expect(dear.step).toBeLessThan(1.01 * cheap.step);
  expect([...dear.depths]).toEqual([6]);
});

test('a large state’s snapshots stay within 128 MiB, however long the seals stay away', () => {
  const state = (options) => t.struct({ ...tally.state(options).fields, tiles: t.list(t.i32, (15 * MIB) / 4) });
  const buffers = new Set();
  const watch = ({ ring }) => ring.map((kept) => kept && buffers.add(kept.words));
  play({ ...tally, state }, { steps: 80, every: 20, sealLag: 70, watch });
  expect(buffers.size).toBe(8);
});
