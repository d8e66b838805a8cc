import { execa } from 'execa';
import { expect, it } from 'vitest';
import { packagePath } from '../../lab/package-root.ts';
import { folderWith } from '../../lab/plan/experiment/experiment.fixture.ts';
import { resultsIn, zerolag } from '../e2e/zerolag.fixture.ts';

const inGame = (name) => packagePath('test/system/webtransport-game', name);

async function play(settings) {
  const server = `DENO_NO_UPDATE_CHECK=1 deno run --no-config --unstable-net -ERN '${inGame('server.mjs')}'`;
  const game = { server, url: 'http://localhost:$PORT/' };
  const experiment = { runner: 'browser', game, script: inGame('play.mjs'), warmup: '300ms', ...settings };
  const cwd = folderWith({ 'e.json': JSON.stringify(experiment) });
  // A browser takes a certificate by its hash only if it is on this curve, and for two weeks at most.
  const key = '-newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout key.pem'.split(' ');
  await execa({ cwd })`openssl req -x509 ${key} -days 7 -subj /CN=localhost -out cert.pem`;
  const { stdout } = await zerolag(cwd, 'run', 'e.json', '--out', 'run');
  return { stdout, cells: resultsIn(cwd, 'run').cells };
}

it("carries WebTransport's datagrams and streams over each player's own link", async () => {
  const players = [{ network: { rtt: '40ms' } }, { network: { rtt: '200ms' } }];
  const { stdout, cells } = await play({ players, duration: '1500ms' });
  expect(cells[0].status, stdout).toBe('ok');
  const [near, far] = cells[0].players.map(({ metrics }) => metrics);
  for (const time of ['game.datagramTime.p50', 'game.streamTime.p50']) {
    expect(near[time]).toBeGreaterThan(39);
    expect(far[time]).toBeGreaterThan(199);
    expect(near[time]).toBeLessThan(far[time] / 2);
  }
  // Twice 20 messages a second, of 8 bytes and their headers.
  expect(near.bytesUpPerSecond).toBeGreaterThan(2 * 20 * 8);
});

it('ends a match at once whose WebTransport it cannot carry', async () => {
  const refusals = [
    [{ hashes: false }, /tried WebTransport to localhost:\d+. Give it `serverCertificateHashes`/],
    [{ urls: 'https://game.invalid/' }, /tried WebTransport to game.invalid:443. It may reach only this machine/],
    [{ urls: 'SERVER https://second.localhost:4433/' }, /to second.localhost:4433. A link leads to one such server/],
  ] as const;
  const matrix = { gameOptions: refusals.map(([options]) => options) };
  const { cells } = await play({ players: 1, duration: '10min', matrix });
  expect(cells).toMatchObject(
    refusals.map(([, reason]) => ({ status: 'failed', reasons: [expect.stringMatching(reason)] })),
  );
});
