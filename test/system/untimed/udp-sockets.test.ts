import { createSocket } from 'node:dgram';
import { once } from 'node:events';
import { expect, it, onTestFinished } from 'vitest';
import { ShellCommand } from '../../../lab/host/shell-command.ts';
import { socketsByLsof, socketsByProc } from '../../../lab/host/udp-sockets.ts';

const SERVER = `
const bound = (host) => new Promise((resolve) => {
  const socket = dgram.createSocket('udp4').bind(0, host, () => resolve({ host, port: socket.address().port }));
});
net.createServer().listen(0, '127.0.0.1');
Promise.all(['127.0.0.2', '0.0.0.0'].map(bound)).then((all) => console.log(JSON.stringify(all)));`;

it.each([
  ['/proc', socketsByProc],
  ['lsof', socketsByLsof],
])("finds by %s the UDP sockets of a shell's child, and neither its TCP nor another's UDP", async (_, socketsOf) => {
  const [command, other] = [new ShellCommand('the server'), createSocket('udp4').bind(0, '127.0.0.1')];
  onTestFinished(() => command.end().then(() => void other.close()));
  const { pid, stdout } = command.run('node -e "$SERVER"; exit', '.', { SERVER });
  const own = JSON.parse((await once(stdout, 'data'))[0]);
  const found = (await socketsOf(pid)()).map(({ host, port }) => ({ host, port }));
  expect(new Set(found)).toEqual(new Set(own));
});
