// A relay on every address of a machine that has only private ones: a network namespace, which nothing else reaches.
import { execa } from 'execa';
import { expect, it } from 'vitest';
import { packagePath } from '../../../lab/package-root.ts';

const MACHINE = `ip link set lo up && ip link add eth0 type veth peer name far && ip link set far up &&
  ip address add 10.1.2.3/24 dev eth0 && ip link set eth0 up && exec node --input-type=module --eval "$@"`;

/** Starts the command, and has a player join over WebRTC through a server that notes the relay's answer. */
const VISIT = `
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { createInterface } from 'node:readline';
import { text } from 'node:stream/consumers';
import { connect } from 'zerolag-lab/node';
import { RelayControl } from 'zerolag-lab/relay';
import arena from './dist/clients/arena/index.js';

const relay = spawn('node', ['dist/lab/cli/main.js', 'relay', ...JSON.parse(process.argv[1])]);
process.on('exit', () => relay.kill('SIGKILL'));
const log = [];
await once(createInterface(relay.stdout).on('line', (line) => log.push(JSON.parse(line))), 'line');
let answer;
const noting = createServer(async (request, response) => {
  answer = await (await fetch('http://127.0.0.1:7700/webrtc', { method: 'POST', body: await text(request) })).text();
  response.end(answer);
});
await once(noting.listen(7600, '127.0.0.1'), 'listening');
const { tokens } = await new RelayControl(log[0].addresses.control).createMatch({ game: 'arena' });
const location = { websocket: { host: '127.0.0.1', port: 7600 } };
const { player } = await connect(arena.game, { relay: location, token: tokens[1], transport: 'webrtc' });
const named = JSON.parse(answer).sdp.match(/\\S+(?= 7701 typ host)/g);
console.log(JSON.stringify({ player, named, warnings: log.filter(({ level }) => level === 40) }));
process.exit();`;

async function visit(flags) {
  const inMachine = ['--net', 'sh', '-c', MACHINE, 'sh', VISIT, JSON.stringify(flags.split(' '))];
  return JSON.parse((await execa('unshare', inMachine, { cwd: packagePath() })).stdout);
}

it('warns that it announces a private address', async () => {
  expect(await visit('--host 0.0.0.0')).toMatchObject({
    named: ['10.1.2.3'],
    warnings: [{ announced: ['10.1.2.3'], msg: expect.stringContaining('--public-ip') }],
  });
});

it.each([
  ['IPv4', ['2001:db8::7', '127.0.0.1']],
  ['IPv6', ['203.0.113.7', '::1']],
])('names each public address, and is reached by a player who has only %s', async (_, named) => {
  const flags = `--host :: ${named.map((address) => `--public-ip ${address}`).join(' ')}`;
  expect(await visit(flags)).toEqual({ player: 1, named, warnings: [] });
});
