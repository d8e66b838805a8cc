// drive-hop.mjs TRIALS.json RESULTS.json: runs under with-hop, as both the player and the relay. It has the hop's agent
// open a link for each trial, sends numbered messages up it and each back down, and notes when they came.
import { createSocket } from 'node:dgram';
import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { connect, createServer } from 'node:net';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import { Cleanup } from '../../../dist/lab/host/cleanup.js';
import { clockLeadOf } from '../../../dist/lab/host/clock-lead.js';
import { reachAgent } from '../../../dist/lab/runners/live/docker/agent.js';

const RELAY = '10.200.2.1';
const MESSAGE_BYTES = 100;
const now = () => performance.timeOrigin + performance.now();

/** Each kind of end gives: the relay's port, and a way to connect the player that returns its `send`. */
async function datagramEnds(atRelay, atPlayer, { bypassDown }) {
  const [relay, player] = [1, 2].map(() => createSocket({ type: 'udp4', recvBufferSize: 1 << 22 }));
  relay.bind(0, RELAY);
  player.bind(0);
  await Promise.all([once(relay, 'listening'), once(player, 'listening')]);
  relay.on('message', (message, from) => {
    atRelay(message);
    if (bypassDown) relay.send(message, player.address().port, RELAY);
    else relay.send(message, from.port, from.address);
  });
  player.on('message', atPlayer);
  return {
    port: relay.address().port,
    dial:
      async ({ host, port }) =>
      (message) =>
        player.send(message, port, host),
    close: () => [relay, player].map((socket) => socket.close()),
  };
}

async function streamEnds(atRelay, atPlayer) {
  const sockets = [];
  const relay = createServer({ noDelay: true }, (socket) => {
    sockets.push(socket);
    createInterface(socket).on('line', atRelay);
    socket.pipe(socket);
  }).listen(0, RELAY);
  await once(relay, 'listening');
  return {
    port: relay.address().port,
    async dial(address) {
      const player = connect({ ...address, noDelay: true });
      sockets.push(player);
      await once(player, 'connect');
      createInterface(player).on('line', atPlayer);
      return (message) => player.write(message);
    },
    close: () => [relay.close(), ...sockets.map((socket) => socket.destroy())],
  };
}

async function runTrial(links, trial) {
  const { plan, kind, perSecond, settle } = trial;
  const messages = [];
  const note = (field) => (message) => {
    const noted = messages[Number(message.toString())];
    if (noted) noted[field] ??= now();
  };
  const endsOf = (kind) => (kind === 'stream' ? streamEnds : datagramEnds)(note('atRelay'), note('atPlayer'), trial);
  const [ends, beside] = [await endsOf(kind), trial.hasFallback ? await endsOf('stream') : undefined];
  const [to, fallback] = [ends, beside].map((each) => each && { host: RELAY, port: each.port });
  const link = await links.open({ player: 0, plan, kind, to, fallback });
  try {
    // With a fallback, the odd messages go by it.
    const sends = [await ends.dial(link.address), ...(beside ? [await beside.dial(link.fallback)] : [])];
    const send = (message) => sends[messages.length % sends.length](message);
    await link.impair();
    const origin = now() + 200;
    await link.start(origin + clockLead);
    await sleep(origin + 5 - now());
    while (now() < origin + plan.measureTo - settle) {
      while (messages.length < ((now() - origin) * perSecond) / 1000) {
        send(`${String(messages.length).padStart(MESSAGE_BYTES - 1)}\n`);
        messages.push({ sent: now() });
      }
      await sleep(1);
    }
    await sleep(settle);
    await link.lift();
    const achieved = await link.achieved();
    return { achieved, origin, messages };
  } finally {
    await link.close();
    ends.close();
    beside?.close();
  }
}

const cleanup = new Cleanup();
const hop = await reachAgent('hop', '10.200.3.2:7000', '', cleanup);
const links = await hop.netem({ player: '10.200.1.2', relay: '10.200.2.2' });
const { lead: clockLead } = await clockLeadOf(() => hop.now());

const results = {};
for (const [name, trial] of Object.entries(JSON.parse(readFileSync(process.argv[2], 'utf8')))) {
  results[name] = await runTrial(links, trial).catch((error) => ({ error: error.message }));
}
writeFileSync(process.argv[3], JSON.stringify(results));
await cleanup.close();
