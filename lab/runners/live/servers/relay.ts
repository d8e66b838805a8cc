import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { AuthorityEvent, MatchRules, MatchSettings } from '../../../../engine/internal.ts';
import type { Address } from '../../../../netem/index.ts';
import { type RelayControl, type RelayProcess, type SpawnOptions, spawnRelay } from '../../../../relay/internal.ts';
import { MachineError } from '../../../exit.ts';
import { Cleanup } from '../../../host/cleanup.ts';
import { Replaceable } from '../../../host/replaceable.ts';
import { deferred, FirstFailure } from '../../../host/waiting.ts';
import type { TransportName } from '../../../plan/match-plan.ts';
import type { Server, Supplier } from '../parts.ts';

export interface RelayRequest {
  readonly settings: MatchSettings;
  readonly rules: MatchRules;
  /** The game's name, if the relay is to simulate it. */
  readonly simulates: string | null;
  /** The late players and the spectators. All get their tokens at once, so that their pages can load beforehand. */
  readonly latecomers?: { readonly emptySeats: readonly number[]; readonly maxSpectators: number };
  /** For a caller in the relay's own place. It gets the events as they come, and the report then has none. */
  onEvent?(event: AuthorityEvent): void;
}

/** A match on the relay. It reports its events, in match time. */
export interface RelayMatch extends Server<AuthorityEvent[]> {
  /** The relay's answer to a WebRTC offer, or why it will take none with this token. */
  answer(token: string, offer: string): Promise<{ readonly sdp: string } | { readonly refusal: string }>;
  /** Gives the token of one more spectator. */
  admitSpectator(): Promise<string>;
}

export type Relays = Supplier<RelayRequest, RelayMatch>;

/** Hosts a match on a running relay. */
export async function relayMatch(
  { control, addresses }: { control: RelayControl; addresses: Record<TransportName, Address> },
  { settings, rules, simulates, latecomers, onEvent }: RelayRequest,
): Promise<RelayMatch> {
  const simulation =
    simulates === null ? ({ simulate: 'never' } as const) : ({ simulate: 'always', game: simulates } as const);
  const { id, tokens: first } = await control.createMatch({ settings, rules, ...simulation, ...latecomers });
  const tokens = await Promise.all([
    ...first.map(async (token, seat) => token || (await control.admitPlayer(id, seat)).token),
    ...Array.from({ length: latecomers?.maxSpectators ?? 0 }, async () => (await control.admitSpectator(id)).token),
  ]);
  const [started, failure] = [deferred<number>(), new FirstFailure()];
  const events: AuthorityEvent[] = [];
  const watch = await control.watchMatch(id, (event) => {
    if (event.kind === 'started') started.resolve(event.origin);
    if (onEvent) onEvent(event);
    else events.push(event);
  });
  const over = watch.outcome
    .then(({ reason, error }) => {
      if (reason !== 'finished') throw new Error(error ?? `it ended the match (${reason})`);
    })
    .catch((error: Error) => failure.report(new Error(`the relay failed: ${error.message}`)));
  return {
    admit: async (player, transport) => ({ to: addresses[transport], ticket: tokens[player] }),
    answer: (token, offer) => askForAnswer(addresses.websocket, token, offer),
    admitSpectator: async () => (await control.admitSpectator(id)).token,
    start: () => started.promise,
    failure: () => failure.happened,
    finished: () => failure.unless(over),
    report: async () => inMatchTime(events),
    async close() {
      watch.cancel();
      await control.endMatch(id).catch(async (error) => {
        // A relay that has gone has taken the match with it.
        if (await control.health()) throw error;
      });
    },
  };
}

async function askForAnswer({ host, port }: Address, token: string, sdp: string): ReturnType<RelayMatch['answer']> {
  const response = await fetch(`http://${host}:${port}/webrtc`, {
    method: 'POST',
    body: JSON.stringify({ token, sdp }),
  });
  if (response.ok) return (await response.json()) as { sdp: string };
  const refusal = `the relay refused its WebRTC offer: ${await response.text()}`;
  if (response.status === 403) return { refusal };
  throw new Error(refusal);
}

/** A match that never started has no time of its own, and counts from its first event. */
function inMatchTime(events: readonly AuthorityEvent[]): AuthorityEvent[] {
  const origin = events.find((event) => event.kind === 'started')?.origin ?? events[0]?.at;
  return events.map((event) => ({ ...event, at: event.at - origin, ...(event.kind === 'started' && { origin: 0 }) }));
}

/** Starts a relay process that may simulate these games, each given as the text of its bundle. */
export function spawnRelayWith(bundles: readonly string[], options: SpawnOptions): Promise<RelayProcess> {
  return Cleanup.after(async (cleanup) => {
    const folder = await cleanup.folder();
    const games = bundles.map((_, index) => join(folder, `game-${index}.mjs`));
    await Promise.all(games.map((file, index) => writeFile(file, bundles[index])));
    return spawnRelay({ ...options, games }).catch(MachineError.saying('The relay did not start'));
  });
}

/** One relay process for all matches. `process` gives the one that takes the next match: one that fails is replaced. */
export function localRelay(host: string, games: readonly string[] = []): Relays & { process(): Promise<RelayProcess> } {
  const relay = new Replaceable(
    () => spawnRelayWith(games, { host }),
    ({ control }) => control.health(),
  );
  return {
    open: async (request) => relayMatch(await relay.get(), request),
    process: () => relay.get(),
    close: () => relay.close(),
  };
}
