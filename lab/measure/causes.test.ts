import { expect, test } from 'vitest';
import { cellJudge } from '../../reports/verdicts/cell-verdict.ts';
import { packagePath } from '../package-root.ts';
import { loadExperiment } from '../plan/experiment/experiment.ts';
import { simulateMatch } from '../runners/sim/index.ts';
import { measureCell, measureMatch } from './index.ts';
import tug from './tug.fixture.ts';

const TUG = { game: packagePath('lab/measure/tug.fixture.ts'), duration: '4s', warmup: '1s', network: { rtt: '80ms' } };
const judge = cellJudge({ kind: 'matches', thresholds: [] });

async function cellOf(settings, set = []) {
  const planned = await (await loadExperiment({ ...TUG, ...settings }, { set })).cell(0);
  const plan = planned.plan(0);
  return measureCell(planned.asked(), [measureMatch(plan, simulateMatch(plan, tug), tug.game, 'sim')]).cell;
}

const foreign = (cell) => ({ ...cell, settings: { ...cell.settings, engine: {} } });

/** Without the figures that release 0.1 lacked. */
function older(cell) {
  const added = ['playedShare', 'lostRate', 'unshownRate', 'commands.cancellable'];
  return JSON.parse(JSON.stringify(cell, (key, value) => (added.includes(key) ? undefined : value)));
}

test.each([
  [{ engine: { inputDelay: 600 } }, /^Each command waits 600 steps/],
  [{ events: [{ at: '0s', freeze: true }] }, /^From 0 s to 4 s, every player is frozen\.$/],
  [
    { events: [{ at: '1s', for: '1s', player: 1, network: { loss: '100%' } }] },
    /^From 1 s to 2 s, player 1 has loss 100%/,
  ],
  [{ network: { rtt: '300ms' } }, /^Player \d's commands take 150 ms to the relay and 150 ms from there\.$/],
  [{ network: { rtt: '480ms' } }, /^One way takes 240 ms, and the timeout is 200 ms\.$/],
  [{ device: { stepCost: '25ms' } }, /^A step takes 2\d(\.\d)? ms on this device, and one is due every 16.7 ms/],
  [{ device: { frameRate: 4 } }, /^Frames are up to 250 ms apart/],
  [
    { device: { frameRate: 8 }, network: { rtt: '200ms' }, playable: ['deliveryLatency.p95 < 250ms'] },
    /^Frames are up to 125 ms apart/,
  ],
  [
    { network: { rtt: '160ms', jitter: '80ms' }, playable: ['deliveryLatency.max < 200ms'] },
    /as a rule, but some are held up by jitter\.$/,
  ],
])('%j is unplayable for its own cause, also as release 0.1 stored it', async (settings, why) => {
  const cell = await cellOf(settings);
  for (const { standing, causes } of [judge(cell), judge(older(cell))]) {
    expect([standing, causes[0].why]).toEqual(['unplayable', expect.stringMatching(why)]);
  }
});

test("a queue in the transport is a cause only where the round trip is the game's own", async () => {
  const cell = await cellOf({ transport: 'websocket', network: { rtt: '100ms', loss: '25%' } });
  const namesQueue = (one) => judge(one).causes.some(({ why }) => why.endsWith('messages wait in the transport.'));
  expect([cell, foreign(cell)].map(namesQueue)).toEqual([true, false]);
});

test.each([
  [15, '10ms', /but as a rule they wait 1\d\d ms more in the game or its transport\.$/],
  [0, '80ms', /as a rule, but some are held up by jitter\.$/],
])(
  'on another netcode, a delay of %i steps with jitter of %s is put down to the larger',
  async (delay, jitter, why) => {
    const network = { rtt: '160ms', jitter };
    const cell = await cellOf({ engine: { inputDelay: delay }, network, playable: ['deliveryLatency.max < 200ms'] });
    expect(judge(foreign(cell)).causes[0].why).toMatch(why);
  },
);

test.each([
  ['timeout', { network: { rtt: '480ms', jitter: '5ms' } }],
  ['commandRate', { script: [{ command: 'shot', every: '1ms' }], duration: '5s', players: 1, transport: 'udp' }],
])('the engine.%s that a cause names mends it', async (name, settings) => {
  const broken = await cellOf(settings);
  expect([broken.status, broken.reasons]).toEqual(['ok', []]);
  const [, value] = new RegExp(`^Set engine.${name} to (\\w+)`).exec(judge(broken).causes[0].remedy);
  const cells = [broken, await cellOf(settings, [`engine.${name}=${value}`])];
  expect(cells.map(({ metrics }) => metrics.cancelRate > 0.01)).toEqual([true, false]);
  const warned = cells.map(({ warnings }) => warnings.join().includes('engine.commandRate (500/s)'));
  expect(warned).toEqual([name === 'commandRate', false]);
});
