import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { packagePath } from '../../lab/package-root.ts';
import { folderWith } from '../../lab/plan/experiment/experiment.fixture.ts';
import { answerOf, example, ONE_WORKER } from './examples.fixture.ts';
import { resultsIn, zerolag } from './zerolag.fixture.ts';

/** For the questions about the link, on which the size of the world has no bearing. */
const EMPTY = ['--set', 'gameOptions.entities=0'];
const gaps = (values) => values.slice(1).map((value, index) => value - values[index]);
const least = (values) => Math.min(...values);

test('latency matrix: rollbacks are as deep as the round trip is long, and shots fail beyond twice the timeout', async () => {
  // In a smaller world the steps are too cheap, beside the view and the network, for their number to show in the cost.
  const sets = ['duration=4s', 'warmup=1s', 'gameOptions.entities=1000'].flatMap((set) => ['--set', set]);
  const each = await answerOf('latency-matrix', '--runner', 'sim', ...sets);
  const roundTrips = [40, 40, 160, 160, 480, 480].map((ms) => (ms * 60) / 1000);
  for (const cell of [0, 1, 2, 3]) expect(Math.abs(each('rollbackDepth.p50')[cell] - roundTrips[cell])).toBeLessThan(2);
  expect(each('cancelRate')).toEqual([0, 0, 0, 0, 1, 1]);
  const [desktop, oldPhone, , , distantDesktop] = each('cpuMsPerSecond');
  expect(oldPhone).toBeGreaterThan(3 * desktop);
  expect(distantDesktop).toBeGreaterThan(1.3 * desktop);
});

test('old devices: each older phone pays more for the same match, and shows it later', async () => {
  const each = await answerOf(
    'old-devices',
    '--set',
    'duration=2s',
    '--set',
    'warmup=1s',
    '--set',
    'network.rtt=240ms',
  );
  expect(least(gaps(each('cpuMsPerSecond', 1)))).toBeGreaterThan(0);
  expect(each('staleness.mean', 1).at(-1)).toBeGreaterThan(2 * each('staleness.mean', 1)[0]);
});

test('release gate: a shorter timeout is a regression on the long link', async () => {
  const dir = folderWith();
  const shortened = ['--set', 'duration=3s', '--set', 'repeats=4', '--cell', 'network.rtt-280ms', ...EMPTY];
  const run = (...args) => zerolag(dir, 'run', example('release-gate'), ...shortened, ...ONE_WORKER, '--out', ...args);
  expect((await run('base')).exitCode).toBe(0);
  await run('change', '--set', 'engine.timeout=100ms');
  expect(await zerolag(dir, 'gate', 'change', '--baseline', 'base')).toMatchObject({
    exitCode: 1,
    stdout: expect.stringMatching(/worse: cancelRate 0% → /),
  });
});

test('transports: alike on a clean link, but under loss a WebSocket delays commands and loses shots', async () => {
  const each = await answerOf('transports', '--set', 'duration=15s', ...EMPTY);
  const [cleanRtc, , lossyRtc, cleanSocket, , lossySocket] = each('deliveryLatency.p50');
  expect(Math.abs(cleanSocket - cleanRtc)).toBeLessThan(5);
  expect(lossyRtc - cleanRtc).toBeLessThan(10);
  expect(lossySocket - cleanSocket).toBeGreaterThan(100);
  expect(each('cancelRate').at(-1)).toBeGreaterThan(0.05);
});

test("laggy player: the others' rollbacks deepen up to the timeout, and only the laggy one loses shots", async () => {
  const each = await answerOf('laggy-player', '--set', 'duration=6s', ...EMPTY);
  const [none, some, most] = each('rollbackDepth.p99', 0);
  expect(some).toBeGreaterThan(none + 4);
  expect(most).toBeLessThanOrEqual(((200 + 40) * 60) / 1000 + 1);
  expect([0, 1, 2, 3].map((player) => each('cancelRate', player).at(-1))).toEqual([0, 0, 0, 1]);
});

test("tunnel: the shots of those four seconds are lost, the other's rollbacks stay within the timeout, and both end in sync", async () => {
  const each = await answerOf('tunnel', ...EMPTY);
  expect(Math.abs(each('commands.cancelled', 1)[0] - 4 * 4)).toBeLessThanOrEqual(2);
  expect(each('rollbackDepth.max', 1)[0]).toBeGreaterThan(3 * 60);
  // What player 1 sent in the tunnel may still arrive, and is then deferred to the oldest open step.
  expect(each('rollbackDepth.max', 0)[0]).toBeLessThanOrEqual(((200 + 60) * 60) / 1000 + 1);
  expect(each('hashChecks', 1)[0]).toBeGreaterThan(0);
});

test("timeout: the shortest that keeps a player's shots is about that player's delay to the relay", async () => {
  const range = ['--vary', 'engine.timeout', '--from', '10ms', '--to', '1s', '--precision', '10ms'];
  const { stdout, exitCode } = await zerolag(
    folderWith(),
    'limit',
    example('timeout'),
    ...range,
    ...EMPTY,
    '--set',
    'duration=5s',
    '--json',
  );
  const [near, far] = JSON.parse(stdout).map(({ passes }) => passes);
  expect(Math.abs(near - 120 / 2)).toBeLessThanOrEqual(30);
  expect(Math.abs(far - 400 / 2)).toBeLessThanOrEqual(30);
  expect(exitCode).toBe(0);
});

test('fighter: each step of input delay takes back fewer hits, and makes the controls slower', async () => {
  const each = await answerOf('fighter', '--set', 'duration=45s');
  const revoked = each('revokedEffects');
  expect(revoked[0]).toBeGreaterThan(10);
  expect(least(gaps(revoked.toReversed()))).toBeGreaterThanOrEqual(0);
  expect(revoked.at(-1)).toBe(0);
  expect(least(gaps(each('inputLatency.p50')))).toBeGreaterThan(2 * (1000 / 60));
});

test('fighter: it is deterministic', async () => {
  expect((await zerolag(folderWith(), 'synctest', packagePath('examples/fighter.ts'))).exitCode).toBe(0);
});

test('the game that docs/games.md prints runs as it stands', async () => {
  const [, source] = readFileSync(packagePath('docs/games.md'), 'utf8').match(/```ts\n(.*?)```/s);
  const dir = folderWith({ 'game.ts': source, 'tug.yaml': 'game: game.ts\nduration: 2s\nnetwork: 4g' });
  expect((await zerolag(dir, 'run', 'tug.yaml', '--out', 'run')).exitCode).toBe(0);
  expect(resultsIn(dir, 'run').cells[0].metrics['commands.onTime']).toBe(2 * 20);
});
