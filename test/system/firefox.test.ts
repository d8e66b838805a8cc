import { expect, test } from 'vitest';
import { folderWith } from '../../lab/plan/experiment/experiment.fixture.ts';
import { CellFolder } from '../../lab/store/cell-folder.ts';
import { driftGame } from '../e2e/determinism.fixture.ts';
import { resultsIn } from '../e2e/zerolag.fixture.ts';
import { COMPUTER, twoMachines } from './two-machines.fixture.ts';

const EXPERIMENT = `
runner: browser
duration: 2s
warmup: 500ms
network: { rtt: 80ms }
players: [{}, { browser: firefox }]
matrix: { game: [throws.ts, sine.ts, arena] }`;

test('Firefox plays Chromium to the same hashes, shows where they differ, and neither calls home', async () => {
  const dir = folderWith({
    'e.yaml': EXPERIMENT,
    'throws.ts': driftGame(
      "if (step === 5 && /Firefox/.test(globalThis.navigator?.userAgent)) throw new Error('boom');",
    ),
    'sine.ts': driftGame(
      'for (let turn = 0; turn < 20; turn++) state.bits = (state.bits ^ bitsOf(Math.sin(step + turn / 20))) >>> 0;',
    ),
  });
  const machines = await twoMachines();
  const { exitCode, all } = await machines.zerolag(dir, 'run', 'e.yaml', '--out', 'run').child;
  expect(exitCode, all).toBe(1);
  const { host, cells } = resultsIn(dir, 'run');
  const [throws, sine, arena] = cells;
  expect(host.browser).toMatch(/^Chromium \d.*, Firefox \d/);
  expect(throws.reasons[0]).toMatch(/^player 1 crashed: .*step 5.*boom \(throws\.ts, line 16\)$/);
  expect(sine).toMatchObject({ status: 'desync', desync: { fields: [{ path: 'bits' }] } });
  expect(sine.warnings).toContainEqual(expect.stringContaining('Math.sin'));

  expect(arena).toMatchObject({ status: 'ok', reasons: [] });
  const [inChromium, inFirefox] = new CellFolder(`${dir}/run`, arena.id).record(0).players;
  expect(inFirefox.record.hashes.at(-1).step).toBe(150);
  expect(inFirefox.record.hashes).toEqual(inChromium.record.hashes);
  expect(arena.players[1].metrics['link.rtt.p50']).toBeGreaterThan(79);
  expect(arena.players[1].metrics.rollbacksPerSecond).toBeGreaterThan(0);

  expect(await machines.hasComputerCalledOut()).toBe(false);
  // The same check does see traffic.
  await machines.fetchFromPhone(`http://${COMPUTER}:8080/`);
  expect(await machines.hasComputerCalledOut()).toBe(true);
});
