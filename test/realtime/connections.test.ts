import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { afterAll, beforeAll, describe, test, vi } from 'vitest';
import { WebSocketServer } from 'ws';
import { connect } from '../../clients/node/index.ts';
import { matchRules, matchSettings } from '../../engine/internal.ts';
import { launchBrowser } from '../../lab/host/browser.ts';
import { bundle } from '../../lab/runners/live/bundles.ts';
import { servePages } from '../../lab/runners/live/players/page-server.ts';
import { spawnRelay } from '../../relay/internal.ts';
import { layCable } from './cable.fixture.ts';
import { playShipped } from './connection-players.fixture.ts';
import module from './slow-loader.fixture.ts';

// Every case plays at once, on the real clock: the file takes as long as its longest outage.
vi.setConfig({ maxConcurrency: 100 });

const path = (file) => JSON.stringify(fileURLToPath(new URL(file, import.meta.url)));
const GAME = `import module from ${path('slow-loader.fixture.ts')};`;
const WORKERS = {
  page: `${GAME} import { hostSimulator } from 'zerolag-lab/client'; hostSimulator(module.game);`,
  lab: `${GAME} import { runWorker } from ${path('../../clients/instrumented/page/worker.ts')}; runWorker(module);`,
};

let browser;
let relay;
let restarted;
const pages = {};
const servers = [];
beforeAll(async () => {
  [browser, relay, restarted] = await Promise.all([launchBrowser(), spawnRelay(), spawnRelay()]);
  const script = `import * as all from ${path('connection-players.fixture.ts')}; Object.assign(globalThis, all);`;
  const { text } = await bundle(script);
  for (const [kind, worker] of Object.entries(WORKERS)) {
    servers.push(await servePages());
    pages[kind] = await browser.newPage();
    await pages[kind].goto(servers.at(-1).offer({ page: text, worker: (await bundle(worker)).text }));
    await pages[kind].waitForFunction('globalThis.playPage');
  }
});
afterAll(() => Promise.all([browser, relay, restarted, ...servers].map((part) => part.close())));

const PLAYERS = {
  page: (options) => pages.page.evaluate((given) => globalThis.playPage(given), options),
  lab: (options) => pages.lab.evaluate((given) => globalThis.playLab(given), options),
  node: (options) => playShipped(connect(module.game, options)),
};

describe.concurrent.each([
  ['page', 'webrtc'],
  ['page', 'websocket'],
  ['lab', 'webrtc'],
  ['lab', 'websocket'],
  ['node', 'udp'],
  ['node', 'websocket'],
])('%s over %s', (kind, transport) => {
  /** A match of one behind a cable. `playing` resolves at the player's first command. */
  async function prepare({ onTestFinished }, seconds = 2) {
    const cable = await layCable(relay.addresses);
    onTestFinished(cable.close);
    const settings = matchSettings({ players: 1, stepRate: 5, endStep: 5 * seconds, silenceLimit: 120_000 });
    const { id, tokens } = await relay.control.createMatch({ settings, rules: matchRules(module.game, settings) });
    const [token] = tokens;
    const commands = [];
    let markPlaying;
    const playing = new Promise((resolve) => (markPlaying = resolve));
    const { outcome } = await relay.control.watchMatch(id, ({ kind: what, origin, entry }) => {
      if (what === 'logged' && entry.type > 1) markPlaying(commands.push(entry));
      if (what === 'started' && kind === 'lab')
        pages.lab.evaluate((given) => globalThis.startLab(given), { token, origin });
    });
    outcome.catch(() => {});
    const play = (options) => PLAYERS[kind]({ relay: cable.addresses, token, transport, seconds, ...options });
    return { cable, play, playing, commands, outcome };
  }

  test('a wrong token is refused', async (context) => {
    const { play } = await prepare(context);
    context.expect((await play({ token: 'wrong' })).error).toMatch(/the relay refused/);
  });

  test('a closed door is an error, and no wait for patience', async (context) => {
    const { cable, play } = await prepare(context);
    cable.close();
    context.expect((await play()).error).toMatch(/could not be reached|ECONNREFUSED/);
  });

  test('a server that says nothing is given up at patience', async (context) => {
    const { cable, play } = await prepare(context);
    cable.cut();
    context.expect((await play({ patience: 2000 })).error).toMatch(/the relay has been silent for 2 s$/);
  });

  if (transport === 'websocket') {
    test('a server that accepts and closes is asked ever less often, and named at patience', async (context) => {
      const server = new WebSocketServer({ host: '127.0.0.1', port: 0 });
      context.onTestFinished(() => server.close());
      let connections = 0;
      server.on('connection', (socket) => socket.close(void connections++));
      await once(server, 'listening');
      const { play } = await prepare(context);
      const websocket = { host: '127.0.0.1', port: server.address().port };
      const { error } = await play({ relay: { websocket }, patience: 10_000 });
      context.expect(error).toBe('the relay has been silent for 10 s: it closed the connection');
      // The shortest pauses are 125, 250, 500 and 1,000 ms, and then 2,000.
      context.expect(connections).toBeGreaterThan(1);
      context.expect(connections).toBeLessThanOrEqual(9);
    });
  }

  test.for([
    [5, undefined],
    [25, undefined],
    [70, 100_000],
  ])('an outage of %i s within patience loses no command', async ([outage, patience], context) => {
    const { cable, play, playing, commands, outcome } = await prepare(context, outage + 2);
    const result = play({ patience });
    await playing;
    cable.cut();
    await sleep(outage * 1000);
    cable.mend();
    context.expect((await outcome).reason).toBe('finished');
    context.expect(await result).toEqual({ error: null, issued: commands.length });
    context.expect(commands.length).toBeGreaterThan(outage);
  });

  test.for([
    [60, undefined],
    [20, 20_000],
  ])('a longer outage ends the match after %i s', async ([seconds, patience], context) => {
    const { cable, play, playing } = await prepare(context, 100);
    const result = play({ patience });
    await playing;
    cable.cut();
    const cutAt = performance.now();
    context.expect((await result).error).toMatch(`the relay has been silent for ${seconds} s`);
    context.expect(performance.now() - cutAt).toBeGreaterThan((seconds - 2) * 1000);
  });

  test('a relay that restarts has forgotten the match, and says so', async (context) => {
    const { cable, play, playing } = await prepare(context, 100);
    const result = play();
    await playing;
    cable.leadTo(restarted.addresses);
    context.expect((await result).error).toMatch(/the relay refused.*token is unknown/);
  });
});
