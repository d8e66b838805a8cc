// Waves allocate nothing, and an hour of play leaves the heap where five minutes did.
import { getHeapStatistics } from 'node:v8';
import { mean } from 'd3-array';
import arena from '../clients/arena/index.ts';
import {
  Authority,
  Client,
  createRandom,
  type GameModule,
  matchRules,
  matchSettings,
  outputAsMessages,
  Simulator,
} from '../engine/internal.ts';
import { checkBound } from './engine/bound.ts';
import { zerolag } from './engine/zerolag.ts';

const { game, randomArgs } = arena as unknown as GameModule;
const TICK = 1000 / 60;
const ONE_WAY_TICKS = 3;

/** Mean bytes allocated by `work`, and by measuring it. A sample that met a collection is negative, and left out. */
function bytesPerCall(prepare: () => void, work: () => void): number {
  const samples = Array.from({ length: 20_000 }, () => {
    prepare();
    const before = getHeapStatistics().used_heap_size;
    work();
    return getHeapStatistics().used_heap_size - before;
  });
  return mean(samples.slice(10_000).filter((bytes) => bytes >= 0)) as number;
}

function retainedKib(): number {
  for (let pass = 0; pass < 3; pass++) (gc as () => void)();
  const { heapUsed, arrayBuffers } = process.memoryUsage();
  return (heapUsed + arrayBuffers) / 1024;
}

/** A duel with views, 5% loss and a 100 ms round trip. Gives what its clients retain, and what the relay does. */
function playDuel(minutes: number): { clients: number; relay: number; entries: number } {
  const settings = matchSettings();
  const random = createRandom(1);
  const inFlight: (() => void)[][] = Array.from({ length: ONE_WAY_TICKS }, () => []);
  const send = (deliver: () => void): void => void (random.int(20) > 0 && inFlight[ONE_WAY_TICKS - 1].push(deliver));
  let now = 0;
  let entries = 0;
  let authority: Authority | undefined = new Authority(
    {
      settings,
      rules: matchRules(game, settings),
      send: (player, bytes) => send(() => seats[player].client.session.handlePacket(bytes, now)),
      onEvent: ({ kind }) => {
        if (kind === 'logged') entries++;
        if (kind === 'desync' || kind === 'left') throw new Error(`the duel went wrong: ${kind}`);
      },
    },
    0,
  );
  const seats = [0, 1].map((player) => {
    const output = outputAsMessages((message) => client.handleSimulator(message));
    const simulator = new Simulator(game, settings, output);
    const client: Client = new Client(game, {
      token: '',
      send: (bytes) => send(() => authority?.handlePacket(player, bytes, now)),
      toSimulator: (input) =>
        input.kind === 'start' ? client.handleSimulator({ kind: 'loaded' }) : simulator.receive(input),
    });
    return { client, simulator };
  });
  for (let tick = 0; tick < minutes * 3600; tick++, now += TICK) {
    inFlight.push([]);
    for (const deliver of inFlight.shift() ?? []) deliver();
    authority.handleTimer(now);
    seats.forEach(({ client, simulator }, player) => {
      const name = tick % 3 === 0 ? 'move' : tick % 15 === 1 ? 'shoot' : undefined;
      if (name) client.issue(name, randomArgs?.[name]?.(random, { at: now, player }), now);
      client.session.handleTimer(now);
      while (simulator.advance() !== 'idle');
      client.frame(now);
    });
  }
  const withRelay = retainedKib();
  authority = undefined;
  inFlight.length = 0;
  const clients = retainedKib();
  if (seats.some(({ simulator }) => simulator.cursor < (minutes - 0.1) * 3600)) throw new Error('the duel stalled');
  return { clients, relay: withRelay - clients, entries };
}

const engine = zerolag('accessors', 1000);
const overhead = bytesPerCall(engine.wave, () => {});
// One heap object takes 16 bytes or more, so under 1 byte a wave is the noise of the measure.
checkBound('bytes allocated per wave', Math.max(0, bytesPerCall(engine.receive, engine.wave) - overhead), 'at most', 1);

playDuel(5);
const [short, long] = [playDuel(5), playDuel(60)];
console.log(
  `heap without the relay: ${short.clients.toFixed(0)} KiB after 5 min, ${long.clients.toFixed(0)} KiB after 60`,
);
checkBound('growth of the clients over 55 minutes, KiB', long.clients - short.clients, 'at most', 256);
const logBytes = (1024 * (long.relay - short.relay)) / (long.entries - short.entries);
checkBound("growth of the relay, which keeps the replay's log, bytes per command", logBytes, 'at most', 64);
