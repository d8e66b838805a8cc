// Waves allocate nothing, and ten hours of play leave the heap where ten minutes did.
import { getHeapStatistics } from 'node:v8';
import { max, mean } from 'd3-array';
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
/** The log grows and is cut back in turn, so the heap is taken at its highest over this many minutes. */
const SPAN = 10;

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

/** A duel with views, 5% loss and a 100 ms round trip. Gives what the relay and both clients retain together. */
function playDuel(minutes: number): { first: number; last: number; entries: number } {
  // Drones cost only time here.
  const settings = matchSettings({ options: { entities: 0 } });
  const samples: number[] = [];
  const random = createRandom(1);
  const inFlight: (() => void)[][] = Array.from({ length: ONE_WAY_TICKS }, () => []);
  const send = (deliver: () => void): void => void (random.int(20) > 0 && inFlight[ONE_WAY_TICKS - 1].push(deliver));
  let now = 0;
  let entries = 0;
  const authority = new Authority(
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
      send: (bytes) => send(() => authority.handlePacket(player, bytes, now)),
      toSimulator: (input) =>
        input.kind === 'start' ? client.handleSimulator({ kind: 'loaded' }) : simulator.receive(input),
    });
    return { client, simulator };
  });
  for (let tick = 0; tick < minutes * 3600; tick++, now += TICK) {
    const minute = tick / 3600;
    if (tick % 600 === 0 && (minute < SPAN || minute >= minutes - SPAN)) samples.push(retainedKib());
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
  if (seats.some(({ simulator }) => simulator.cursor < (minutes - 0.1) * 3600)) throw new Error('the duel stalled');
  const [first, last] = [samples.slice(0, 6 * SPAN), samples.slice(-6 * SPAN)].map((span) => max(span) as number);
  return { first, last, entries };
}

const engine = zerolag('accessors', 1000);
const overhead = bytesPerCall(engine.wave, () => {});
// One heap object takes 16 bytes or more, so under 1 byte a wave is the noise of the measure.
checkBound('bytes allocated per wave', Math.max(0, bytesPerCall(engine.receive, engine.wave) - overhead), 'at most', 1);

playDuel(SPAN);
const { first, last, entries } = playDuel(600);
console.log(
  `heap: ${first.toFixed(0)} KiB in the first 10 minutes, ${last.toFixed(0)} KiB after 10 hours and ${entries} commands`,
);
checkBound('growth of the relay and its clients, KiB', last - first, 'at most', 256);
