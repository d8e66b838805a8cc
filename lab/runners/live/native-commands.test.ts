import { createSocket } from 'node:dgram';
import { once } from 'node:events';
import { expect, it, onTestFinished } from 'vitest';
import { ShellCommand } from '../../host/shell-command.ts';
import { folderWith } from '../../plan/experiment/experiment.fixture.ts';
import { nativeClient } from './players/native/native-client.ts';
import { startListening } from './servers/native/listening.ts';

const settings = { players: 1, seed: 1, options: {} };

async function join(client, ready) {
  const socket = createSocket('udp4').bind(0, '127.0.0.1');
  await once(socket, 'listening');
  const link = { host: '127.0.0.1', port: socket.address().port };
  const game = { client, protocol: 'udp', folder: folderWith() };
  const player = nativeClient({ game, match: settings, plan: { player: 3 }, link, timeTo: { ready } });
  onTestFinished(() => player.close().finally(() => socket.close()));
  return player.join();
}

it('gives up on a client that does not say it is ready on its standard output', async () => {
  await expect(join('echo zerolag ready >&2; sleep 60', 200)).rejects.toThrow(
    /player 3's client did not say `zerolag ready` within 0.2 s.*standard output, and flush it/,
  );
});

it("quotes a client's last words, and not its probe's lines", async () => {
  const crashing = 'echo "no map for $PLAYER at $HOST"; for n in $(seq 30); do echo zerolag rollback $n; done; exit 4';
  await expect(join(crashing, 60_000)).rejects.toThrow(/\(exit code 4\). It printed:\nno map for 3 at 127.0.0.1$/);
});

it('gives up on a server that does not listen on its port', async () => {
  const command = new ShellCommand('the server');
  onTestFinished(() => command.end());
  const game = { server: 'sleep 60', protocol: 'udp', folder: folderWith() };
  await expect(startListening(command, { game, settings }, 100)).rejects.toThrow(
    /did not listen on udp port \d+ within 0.1 s.*variable PORT/,
  );
});
