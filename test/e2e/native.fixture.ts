/** Lines of text over either protocol. `fault` is what goes wrong, in player 0 if it is a client's. */
const SHARED = `
import { createSocket } from 'node:dgram';
import { appendFileSync, readFileSync, writeFileSync } from 'node:fs';
import { connect, createServer } from 'node:net';
import { createInterface } from 'node:readline';
const { HOST, PORT, PLAYER = '0', ZEROLAG_MATCH } = process.env;
const { options } = JSON.parse(ZEROLAG_MATCH);
const fault = PLAYER === '0' ? options.fault : undefined;
const isTcp = process.argv[2] === 'tcp';
if (options.notes) appendFileSync('pids', process.pid + '\\n');
`;

/** Passes each line on to all players. */
const SERVER = `${SHARED}
const players = new Map();
const tell = (line) => players.forEach((send) => send(line));
if (options.notes) writeFileSync('port', PORT);
if (isTcp) {
  createServer({ noDelay: true }, (socket) => {
    players.set(socket, (line) => socket.write(line + '\\n'));
    socket.on('error', () => {}).write('welcome\\n');
    createInterface(socket).on('line', tell).on('error', () => {});
  }).listen(PORT, '127.0.0.1');
} else {
  const socket = createSocket('udp4', (data, { port }) => {
    players.set(port, (line) => socket.send(line, port, '127.0.0.1'));
    tell(String(data));
  }).bind(PORT, '127.0.0.1');
}
`;

/** Gives a command every 50 ms, and shows each when the server tells of it. */
const CLIENT = `${SHARED}
let held = '';
function say(words) {
  held += 'zerolag ' + words + '\\r\\n';
  if (fault === 'buffers' && words !== 'ready' && (held += 'a log line\\n'.repeat(10)).length < 4096) return;
  process.stdout.write(held);
  held = '';
}
function dial(port, hear) {
  if (isTcp) {
    const socket = connect({ host: HOST, port, noDelay: true });
    createInterface(socket).on('line', hear);
    return (line) => socket.write(line + '\\n');
  }
  const socket = createSocket('udp4', (data) => hear(String(data)));
  socket.send('welcome', port, HOST);
  return (line) => socket.send(line, port, HOST);
}
const memory = Buffer.alloc((PLAYER === '1' && options.ballast) || 0, 1);
let turns = 0;
const direct = ['goes-round', 'half-round'].includes(fault);
const send = dial(direct ? Number(readFileSync('port', 'utf8')) : Number(PORT), (line) => {
  if (line === 'welcome') say('ready');
  else if (line.includes('-')) say('shown ' + line);
});
const keepAlive = fault === 'half-round' && dial(Number(PORT), () => {});
setInterval(() => {
  const id = PLAYER + '-' + ++turns;
  say('issued ' + id);
  send(id);
  if (keepAlive) keepAlive('here');
  if (fault !== 'buffers') console.log('turn', turns, memory.length);
  say('measure seat ' + PLAYER);
  if (fault === 'crashes' && turns === 10) throw new Error('out of cheese');
  for (const until = process.cpuUsage().user + (memory.length && 10_000); process.cpuUsage().user < until; );
}, 50);
`;

/** A native game in Node, and an experiment on it with these settings. The shell stays each process's parent. */
export function nativeGame(settings: object): Record<string, string> {
  const experiment = { runner: 'browser', game: gameOver('udp'), warmup: '200ms', duration: '1s', ...settings };
  return { 'server.mjs': SERVER, 'client.mjs': CLIENT, 'e.json': JSON.stringify(experiment) };
}

export function gameOver(protocol, node = 'node') {
  const [server, client] = ['server', 'client'].map((name) => `${node} ${name}.mjs ${protocol}; exit $?`);
  return { server, client, protocol };
}
