import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, vi } from 'vitest';

/** Its socket has a port of its own, which is written into the page. It echoes, and notes its process. */
const SERVER = `
import { appendFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { createRequire } from 'node:module';
const { WebSocketServer } = createRequire(${JSON.stringify(import.meta.url)})('ws');

const { fault } = JSON.parse(process.env.ZEROLAG_MATCH).options;
appendFileSync('pids', process.pid + '\\n');
if (fault === 'no-server') throw new Error('the database is away');
if (fault === 'stubborn') process.on('SIGTERM', () => {});

const sockets = new WebSocketServer({ host: '127.0.0.1', port: 0 }, () => {
  const page = \`<link rel="icon" href="data:,"><script>
    const socket = new WebSocket('ws://127.0.0.1:\${sockets.address().port}');
    const roundTrips = [];
    socket.onopen = () => setInterval(() => socket.send(String(performance.now()).padEnd(100)), 50);
    socket.onmessage = ({ data }) => roundTrips.push(performance.now() - data);
  </script>\`;
  createServer((_, response) => response.writeHead(200, { 'Content-Type': 'text/html' }).end(page)).listen(process.env.PORT, '127.0.0.1');
});
sockets.on('connection', (socket) => {
  socket.on('message', (message) => socket.send(String(message)));
  if (fault === 'server-dies') process.exit(7);
});
`;

const SCRIPT = `import { writeFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';

export async function join({ page, options }) {
  if (options.fault === 'script-throws') throw new Error('no such button');
  await page.waitForFunction('roundTrips.length > 0');
}

export async function play({ page, player, options, signal }) {
  if (options.inPage) await page.evaluate(options.inPage.replaceAll('PLAYER', player));
  if (options.fault === 'stubborn') writeFileSync(new URL('playing', import.meta.url), '');
  while (options.fault === 'script-spins');
  await sleep(3_600_000, null, { signal }).catch(() => {});
  const seen = await page.evaluate(async () => {
    const began = performance.now();
    await fetch('/');
    return { socket: roundTrips.slice(1).sort((a, b) => a - b), http: performance.now() - began };
  });
  writeFileSync(new URL(\`seen-\${player}.json\`, import.meta.url), JSON.stringify(seen));
}
`;

/** A game that knows nothing of the lab, and an experiment on it with these settings. */
export function echoGame(settings: object): Record<string, string> {
  // The shell stays the server's parent, as `npm start` would.
  const game = { server: 'node server.mjs; exit $?', url: 'http://localhost:$PORT/' };
  const experiment = { runner: 'browser', game, script: 'play.ts', warmup: 0, duration: '500ms', ...settings };
  return { 'server.mjs': SERVER, 'play.ts': SCRIPT, 'e.json': JSON.stringify(experiment) };
}

export function serversStarted(dir: string): number[] {
  return readFileSync(join(dir, 'pids'), 'utf8').trim().split('\n').map(Number);
}

export async function expectServersEnded(dir) {
  const running = async () => {
    const { stdout } = await execa('ps', ['-o', 'stat=', '-p', serversStarted(dir).join()], {
      reject: false,
      lines: true,
    });
    return stdout.filter((state) => !state.trim().startsWith('Z'));
  };
  await vi.waitFor(async () => expect(await running()).toEqual([]), { timeout: 10_000, interval: 200 });
}
