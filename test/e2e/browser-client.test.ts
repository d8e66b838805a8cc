import { createSocket } from 'node:dgram';
import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import { build } from 'esbuild';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import arena from '../../clients/arena/index.ts';
import { matchRules, matchSettings } from '../../engine/internal.ts';
import { launchBrowser } from '../../lab/host/browser.ts';
import { packagePath } from '../../lab/package-root.ts';
import { engineAliases } from '../../lab/plan/games/index.ts';
import { throughLink } from '../../lab/runners/live/players/page.ts';
import { servePages } from '../../lab/runners/live/players/page-server.ts';
import { spawnRelay } from '../../relay/internal.ts';

/** It cannot be used until its `init` has finished on that thread. */
const ARENA = `import given from ${JSON.stringify(packagePath('dist/clients/arena/index.js'))};
  const arena = { game: { ...given.game, state: undefined, init } };
  async function init() {
    await new Promise((resolve) => setTimeout(resolve, 300));
    arena.game.state = given.game.state;
  }`;
const WORKER = `${ARENA} import { hostSimulator } from 'zerolag-lab/client'; hostSimulator(arena.game);`;
/** What a studio would write: it shoots on every tenth frame. */
const PAGE = `${ARENA} import { connect } from 'zerolag-lab/client';
  globalThis.play = async (options) => {
    const seen = { issued: 0, verdicts: 0, shots: 0 };
    const worker = new Worker(options.script ?? 'worker.js', { type: 'module' });
    const onEvent = ({ kind }) => { if (kind === 'verdict') seen.verdicts++; };
    const match = await connect(arena.game, { ...options, worker, onEvent });
    let frames = 0;
    const timer = setInterval(() => {
      if (frames++ % 10 === 0 && match.issue('shoot', { angle: 0, assist: true })) seen.issued++;
      seen.shots = Math.max(seen.shots, match.frame().state.shots.length);
    }, 16);
    const error = await match.ended;
    clearInterval(timer);
    return { ...seen, player: match.player, transport: match.transport, error: error && error.message };
  };`;

const bundle = (contents) =>
  build({
    stdin: { contents, resolveDir: '.' },
    bundle: true,
    write: false,
    format: 'esm',
    alias: engineAliases,
    metafile: true,
  });

let browser;
let relay;
let server;
let url;
beforeAll(async () => {
  [browser, relay, server] = await Promise.all([launchBrowser(), spawnRelay(), servePages()]);
  const [page, worker] = (await Promise.all([PAGE, WORKER].map(bundle))).map(({ outputFiles }) => outputFiles[0].text);
  url = server.offer({ page, worker });
});
afterAll(() => Promise.all([browser.close(), relay.close(), server.close()]));

async function play(options, prepare = (_) => {}) {
  const page = await browser.newPage();
  onTestFinished(() => page.close());
  await prepare(page);
  await page.goto(url);
  return page.evaluate((given) => globalThis.play(given), {
    relay: `http://127.0.0.1:${relay.addresses.websocket.port}`,
    ...options,
  });
}

async function createMatch(players, onEvent = () => {}) {
  const settings = matchSettings({ players, endStep: 150 });
  const { id, tokens } = await relay.control.createMatch({ settings, rules: matchRules(arena.game, settings) });
  const { outcome } = await relay.control.watchMatch(id, onEvent);
  outcome.catch(() => {});
  return { tokens, outcome };
}

test('a player on WebRTC and one on WebSocket play a match to its end, and agree', async () => {
  const checks = [];
  const { tokens, outcome } = await createMatch(2, (event) => event.kind === 'hashChecked' && checks.push(event));
  const results = await Promise.all([play({ token: tokens[0] }), play({ token: tokens[1], transport: 'websocket' })]);
  for (const [player, result] of results.entries()) {
    expect(result).toMatchObject({ player, error: null, verdicts: result.issued });
    expect(result.shots).toBeGreaterThan(0);
  }
  expect((await outcome).reason).toBe('finished');
  expect(checks.at(-1)).toMatchObject({ step: 150, equal: true });
});

test('with auto, a player whose datagrams vanish plays over WebSocket', async () => {
  const firewall = createSocket('udp4');
  await once(firewall.bind(0, '127.0.0.1'), 'listening');
  onTestFinished(() => firewall.close());
  const blockUdp = (page) =>
    page.route('**/webrtc', async (route) => {
      const response = await route.fetch();
      const sdp = throughLink((await response.json()).sdp, { host: '127.0.0.1', port: firewall.address().port });
      await route.fulfill({ response, json: { sdp } });
    });
  const { tokens } = await createMatch(1);
  const result = await play({ token: tokens[0], transport: 'auto' }, blockUdp);
  expect(result).toMatchObject({ transport: 'websocket', error: null, verdicts: result.issued });
});

test('a lost connection is opened again, and no command is lost', async () => {
  const sockets = [];
  const cable = createServer((near) => {
    const far = connect(relay.addresses.websocket.port, '127.0.0.1');
    sockets.push(near, far);
    for (const socket of [near, far]) socket.on('error', () => {});
    near.pipe(far).pipe(near);
  });
  await once(cable.listen(0, '127.0.0.1'), 'listening');
  const cut = () => sockets.map((socket) => socket.destroy());
  onTestFinished(() => cut() && cable.close());
  const { tokens } = await createMatch(1, (event) => event.kind === 'logged' && event.entry.index === 3 && cut());
  const result = await play({
    token: tokens[0],
    transport: 'websocket',
    relay: `ws://127.0.0.1:${cable.address().port}`,
  });
  expect(result).toMatchObject({ error: null, verdicts: result.issued });
  expect(sockets).toHaveLength(4);
});

test.each(['webrtc', 'websocket'])('a wrong token is refused on %s', async (transport) => {
  await expect(play({ token: 'wrong', transport })).rejects.toThrow(/the relay refused/);
});

test('a Worker whose script is missing is an error, and no wait', async () => {
  const { tokens } = await createMatch(1);
  const { error } = await play({ token: tokens[0], script: 'missing.js' }).catch(({ message }) => ({ error: message }));
  expect(error).toMatch(/Worker failed/);
});

test('the public client holds nothing of the lab, and of other packages only the compression of states', async () => {
  const { metafile } = await bundle("export * from 'zerolag-lab/client';");
  const files = Object.keys(metafile.inputs).filter((file) => file !== '<stdin>');
  expect(files.filter((file) => !/dist\/(engine\/|clients\/(browser\/|core\/|index))|\/fflate\//.test(file))).toEqual(
    [],
  );
});
