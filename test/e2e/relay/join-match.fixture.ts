import { drive } from '../../../clients/core/match.ts';
import { type ConnectOptions, routesTo, wavesHere } from '../../../clients/node/connect.ts';
import type { Client, CommandDeclarations, Game, MatchEvent } from '../../../engine/internal.ts';

export interface JoinedMatch<State, Commands extends CommandDeclarations> {
  /** Its times are those of `performance.now`. */
  readonly client: Client<State, Commands>;
  /** Resolves when the player has left in good order, or on `close`. Rejects if it is refused or lost, or the game throws. */
  readonly ended: Promise<void>;
  /** Changes to a new connection, as after a change of network. */
  reconnect(): void;
  close(): void;
}

/** `connect` for tests, which need the engine's own client and events. */
export async function joinMatch<State, Commands extends CommandDeclarations>(
  game: Game<State, Commands>,
  options: Omit<ConnectOptions, 'onEvent'> & { onEvent?(event: MatchEvent): void },
): Promise<JoinedMatch<State, Commands>> {
  const waves = wavesHere(game as unknown as Game);
  const { driver, ended: outcome } = drive(game, routesTo(options), waves, { onEvent() {}, ...options });
  const ended = outcome.then((error) => (error ? Promise.reject(error) : undefined));
  // A caller may await it later than it rejects.
  ended.catch(() => undefined);
  const reconnect = (): void => driver.line.reopen(performance.now());
  return { client: driver.client, ended, reconnect, close: () => driver.end(null) };
}
