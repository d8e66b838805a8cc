import { createSocket } from 'node:dgram';
import { once } from 'node:events';
import { expect, it, onTestFinished } from 'vitest';
import { packagePath } from '../../lab/package-root.ts';
import { folderWith } from '../../lab/plan/experiment/experiment.fixture.ts';
import { Endpoints } from '../../lab/runners/live/servers/own/datagrams/endpoints.ts';
import { DatagramGateway } from '../../lab/runners/live/servers/own/datagrams/gateway.ts';
import { resultsIn, zerolag } from '../e2e/zerolag.fixture.ts';

const inGame = (name) => packagePath('test/realtime/datagram-game', name);

async function run(file, ...sets) {
  const dir = folderWith();
  const args = [...sets, 'warmup=300ms', 'thresholds=[]'].flatMap((set) => ['--set', set]);
  const { exitCode, stdout, stderr } = await zerolag(dir, 'run', file, '--out', 'run', ...args);
  expect(exitCode, stderr).not.toBe(2);
  return { stdout, cells: resultsIn(dir, 'run').cells };
}

/** A STUN and TURN server that a game brings along. */
async function ownIceServer() {
  const server = new DatagramGateway(new Endpoints(async () => []), () => {});
  onTestFinished(() => server.close());
  return { server, iceServer: `127.0.0.1:${(await server.listen('127.0.0.1')).port}` };
}

/** A port of this machine that is not the game's, and a candidate's line that names it. */
async function stranger() {
  const socket = createSocket('udp4');
  onTestFinished(() => socket.close());
  const heard = [];
  await once(socket.on('message', (packet) => heard.push(packet)).bind(0, '127.0.0.1'), 'listening');
  const { port } = socket.address();
  return { heard, port, line: `a=candidate:9 1 udp 2122260223 127.0.0.1 ${port} typ host` };
}

const options = (given) => `gameOptions=${JSON.stringify(given)}`;

it("carries WebRTC between peers and to the server over each player's link, and to nothing else", async () => {
  const [{ server, iceServer }, { heard, line }] = await Promise.all([ownIceServer(), stranger()]);
  const { stdout, cells } = await run(
    inGame('experiment.yaml'),
    options({ to: 'peer server', iceServer, candidates: `${line}\r\n$&` }),
    'players=[{ network: { up: delay 10ms, down: delay 40ms } }, { network: { up: delay 150ms, down: delay 30ms } }]',
  );
  expect(cells[0].status, stdout).toBe('ok');
  const [near, far] = cells[0].players.map(({ metrics }) => metrics);
  // Up the sender's link and down the receiver's.
  expect(near['game.peerTime.p50']).toBeGreaterThan(150 + 40 - 2);
  expect(far['game.peerTime.p50']).toBeGreaterThan(10 + 30 - 2);
  expect(far['game.peerTime.p50']).toBeLessThan(near['game.peerTime.p50'] / 2);
  expect(near['game.serverTime.p50']).toBeGreaterThan(10 + 40 - 2);
  expect(far['game.serverTime.p50']).toBeGreaterThan(150 + 30 - 2);
  expect(near['game.serverTime.p50']).toBeLessThan(far['game.serverTime.p50'] / 2);
  // Twice 20 messages a second, of 36 bytes and about 70 of headers.
  expect(near.bytesUpPerSecond).toBeGreaterThan(3000);
  expect(server.bytes().up).toBe(0);
  expect(heard).toEqual([]);
});

it('gives no figures of a match whose WebRTC went round the links', async () => {
  const { server, iceServer } = await ownIceServer();
  const escaping = options({ to: 'peer', iceServer, escapes: true });
  const { cells } = await run(inGame('experiment.yaml'), escaping, 'duration=2s');
  expect(server.bytes().up).toBeGreaterThan(0);
  expect(cells[0].status).toBe('invalid');
  // Player 0 has closed its connection by then.
  for (const player of [0, 1]) {
    expect(cells[0].reasons).toContainEqual(expect.stringMatching(`^player ${player}: traffic bypassed the downlink`));
  }
  expect(cells[0].metrics['game.peerTime.p50'] ?? null).toBeNull();
  expect(cells[0].warnings.join()).not.toContain('was played');
});

it('ends a match at once whose WebRTC has nowhere to go', async () => {
  const { heard, port, line } = await stranger();
  const offers = [line, line.replace('127.0.0.1', '::1')].map((candidates) => ({ to: 'server', candidates }));
  const sets = ['players=1', 'duration=10min', `matrix.gameOptions=${JSON.stringify(offers)}`];
  const { cells } = await run(inGame('experiment.yaml'), ...sets);
  expect(cells).toMatchObject([
    {
      status: 'failed',
      reasons: [expect.stringContaining(`player 0's page tried WebRTC to 127.0.0.1:${port}. It may`)],
    },
    {
      status: 'failed',
      reasons: [expect.stringContaining(`player 0's page was offered WebRTC only at UDP ::1 ${port}`)],
    },
  ]);
  expect(heard).toEqual([]);
});

it('plays three peers on PeerJS, of which the two near ones hear each other first', async () => {
  const { stdout, cells } = await run(packagePath('examples/peerjs/experiment.yaml'), 'network.loss=0%', 'duration=2s');
  expect(cells[0].status, stdout).toBe('ok');
  const [near, , far] = cells[0].players.map(({ metrics }) => metrics);
  expect(far['game.transit.p50']).toBeGreaterThan(118);
  expect(near['game.transit.p95']).toBeGreaterThan(118);
  expect(near['game.transit.mean']).toBeLessThan(far['game.transit.mean'] - 20);
  expect(far['deliveryLatency.count']).toBeGreaterThan(10);
  expect(cells[0].metrics.unshownRate).toBe(0);
});

it('plays two players on Colyseus, where a key takes a round trip to show', async () => {
  const sets = ['network.rtt=200ms', 'gameOptions.patchMs=16', 'duration=1500ms'];
  const { stdout, cells } = await run(packagePath('examples/colyseus/experiment.yaml'), ...sets);
  expect(cells[0].status, stdout).toBe('ok');
  for (const latency of ['inputLatency', 'deliveryLatency']) {
    expect(cells[0].metrics[`${latency}.count`]).toBeGreaterThan(10);
    expect(cells[0].metrics[`${latency}.p50`]).toBeGreaterThan(200);
  }
});
