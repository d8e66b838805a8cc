import { createSocket } from 'node:dgram';
import { once } from 'node:events';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { onThisHost } from '../../lab/runners/live/place.ts';
import { zeroLagPlace, zeroLagRunner } from '../../lab/runners/live/zerolag-runner.ts';
import { arenaWith, measured, stagedPlan } from '../e2e/browser.fixture.ts';

const openPlace = async () => onThisHost({ ...(await zeroLagPlace([])), count: 2 });

let place;
beforeAll(async () => {
  place = await openPlace();
});
afterAll(() => place.close());

/** Plays on the shared place, with some parts replaced. */
async function play(options, parts = {}, signal = undefined) {
  const plan = await stagedPlan({ seconds: 1, warmup: 500, ...options });
  const players = { ...place.players, describe: async () => ({ score: 0 }) };
  const runner = await zeroLagRunner('browser', { ...place, players, ...parts }, [plan]);
  return measured(plan, await runner.play(plan, signal));
}

/** A relay that calls `strike` once the match has logged this many commands. */
function striking(strike, after = 100) {
  let logged = 0;
  const onEvent = ({ kind }) => kind === 'logged' && ++logged === after && strike();
  return { servers: { open: (request) => place.servers.open({ ...request, onEvent }) } };
}

async function browserProcesses(ownPlace = place) {
  const session = await (await ownPlace.players.browser()).newBrowserCDPSession();
  return (await session.send('SystemInfo.getProcessInfo')).processInfo;
}

function isRunning(pid) {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}

async function expectNextMatchToPlay() {
  expect((await play({})).record.failure).toBeNull();
}

/** Links in which one direction goes round the proxy, between a socket before it and one behind it. */
function bypassing(side) {
  async function open(request) {
    const [near, far] = [createSocket('udp4'), createSocket('udp4')];
    await Promise.all([near, far].map((socket) => once(socket.bind(0, '127.0.0.1'), 'listening')));
    const addressOf = (socket) => ({ host: '127.0.0.1', port: socket.address().port });
    const link = await place.links.open({ ...request, to: addressOf(far) });
    const toRelay = (bytes) => far.send(bytes, request.to.port, '127.0.0.1');
    const toPlayer = (bytes) => near.send(bytes, player.port, player.address);
    let player;
    let proxy;
    near.on('message', (bytes, from) => {
      if (from.port === link.address.port) return toPlayer(bytes);
      player = from;
      // The proxy learns its client from a first packet.
      if (side === 'up' && proxy) return toRelay(bytes);
      near.send(bytes, link.address.port, '127.0.0.1');
    });
    far.on('message', (bytes, from) => {
      if (from.port === request.to.port)
        return side === 'down' ? toPlayer(bytes) : far.send(bytes, proxy.port, '127.0.0.1');
      proxy = from;
      toRelay(bytes);
    });
    const close = () => link.close().finally(() => [near, far].map((socket) => socket.close()));
    return { ...link, address: addressOf(near), close };
  }
  return { links: { open } };
}

test.each([
  ['down', 'up'],
  ['up', 'down'],
])('traffic that passes the %slink by makes the cell invalid', async (side, other) => {
  const cell = await play({ network: { rtt: '80ms' } }, bypassing(side));
  expect(cell.status).toBe('invalid');
  expect(cell.reasons.join()).toContain(`bypassed the ${side}link`);
  expect(cell.reasons.join()).not.toContain(`bypassed the ${other}link`);
});

test('a relay that dies fails the match at once, with what was measured, and is replaced', async () => {
  const { pid } = await place.servers.process();
  const cell = await play(
    { seconds: 600 },
    striking(() => process.kill(pid, 'SIGKILL')),
  );
  expect(cell).toMatchObject({ status: 'failed', reasons: [expect.stringMatching(/the relay failed/)] });
  expect(cell.record.players[0].events.some(({ kind }) => kind === 'rewind')).toBe(true);
  await expectNextMatchToPlay();
});

test.each([
  ['renderer', /player \d crashed: its page's process died/],
  ['browser', /player \d crashed: its browser is gone/],
])('a %s that dies fails the match, and is replaced', async (type, reason) => {
  const strike = async () => {
    for (const { id } of (await browserProcesses()).filter((each) => each.type === type)) process.kill(id, 'SIGKILL');
  };
  const cell = await play({ seconds: 600 }, striking(strike, 20));
  expect(cell).toMatchObject({ status: 'failed', reasons: [expect.stringMatching(reason)] });
  await expectNextMatchToPlay();
});

test('a game that throws in the Worker is named with its step, seed, file and line', async () => {
  const game = arenaWith({ onStep: "if (inWorker && context.step === 30) throw new Error('planted');" });
  const { status, record } = await play({ game, seed: 7, seconds: 600 });
  expect(status).toBe('failed');
  expect(record.failure).toMatch(
    /^player \d crashed: the game threw at step 30 with seed 7: .*planted \(variant\.ts, line 4\)$/,
  );
});

test.each(['inWorker', "'document' in globalThis"])(
  'a client that crashes at the start fails the cell: %s',
  async (where) => {
    const { status, record } = await play({ game: arenaWith({ onLoad: `if (${where}) throw new Error('planted');` }) });
    expect(status).toBe('failed');
    expect(record.failure).toMatch(/player \d crashed: .*planted/);
  },
);

test('a Worker that hangs fails the match by a deadline', async () => {
  const game = arenaWith({
    onStep: 'while (inWorker && context.step === 30) Atomics.wait(never, 0, 0);',
    onLoad: 'const never = inWorker && new Int32Array(new SharedArrayBuffer(4));',
  });
  const { status, record } = await play({ game });
  expect(status).toBe('failed');
  expect(record.failure).toMatch(/player \d did not finish within/);
  await expectNextMatchToPlay();
});

test('an interrupt ends a match at once', async () => {
  const interrupt = new AbortController();
  const { record } = await play(
    { seconds: 600 },
    striking(() => interrupt.abort(), 10),
    interrupt.signal,
  );
  expect(record.failure).toBe('the run was interrupted');
});

test('a closed place leaves no process', async () => {
  const own = await openPlace();
  const browser = (await browserProcesses(own)).find(({ type }) => type === 'browser');
  const pids = [browser.id, (await own.servers.process()).pid];
  expect(pids.filter(isRunning)).toEqual(pids);
  await own.close();
  expect(pids.filter(isRunning)).toEqual([]);
});
