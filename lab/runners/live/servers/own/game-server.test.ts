import { once } from 'node:events';
import { createServer } from 'node:net';
import { expect, it, onTestFinished } from 'vitest';
import { folderWith } from '../../../../plan/experiment/experiment.fixture.ts';
import { GameServer } from './game-server.ts';

function start(command, limit, url = 'http://127.0.0.1:$PORT/') {
  const server = new GameServer();
  onTestFinished(() => server.end());
  return server.start(
    { server: command, url, folder: folderWith(), match: { players: 2, seed: 1, options: {} } },
    limit,
  );
}

it('does not take what already listens on the port for the server', async () => {
  const earlier = createServer((socket) => socket.destroy());
  onTestFinished(() => void earlier.close());
  await once(earlier.listen(0, '127.0.0.1'), 'listening');
  await expect(start('sleep 60', 30_000, `http://127.0.0.1:${earlier.address().port}/`)).rejects.toThrow(
    /is in use before/,
  );
});

it('gives up on a server that never listens', async () => {
  await expect(start('sleep 60', 200)).rejects.toThrow(/did not listen on port \d+ within 0.2 s.*\$PORT/);
});

it("passes on the shell's word for a command that does not exist", async () => {
  await expect(start('no-such-server', 30_000)).rejects.toThrow(/exit code 127.*no-such-server.*not found/s);
});
