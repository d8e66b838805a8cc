import type { CommandDeclarations, Game, GameOptions } from '../../engine/index.ts';
import { eventsForGame, type Match, type MatchEvent, matchOf } from '../core/match.ts';
import { joinMatch } from './join-match.ts';
import type { RelayLocation, TransportName } from './transport.ts';

export interface ConnectOptions<Commands extends CommandDeclarations = CommandDeclarations> {
  readonly relay: RelayLocation;
  /** This player's token for this match. */
  readonly token: string;
  /** `udp` by default. */
  readonly transport?: TransportName;
  /** How long to keep trying to reconnect, in ms. Default: 60 s. */
  readonly patience?: number;
  onEvent?(event: MatchEvent<Commands>): void;
}

/** Joins a match, and resolves once the relay has named the player. Waves share this thread, in short slices. */
export async function connect<State, Commands extends CommandDeclarations, Options extends GameOptions>(
  game: Game<State, Commands, Options>,
  options: ConnectOptions<Commands>,
): Promise<Match<State, Commands>> {
  const tellGame = eventsForGame(game as unknown as Game, options.onEvent);
  let markWelcomed: () => void;
  const welcomed = new Promise<void>((resolve) => {
    markWelcomed = resolve;
  });
  const { client, ended, close } = await joinMatch(game as unknown as Game<State, Commands>, {
    ...options,
    onEvent: (event) => (event.kind === 'welcomed' ? markWelcomed() : tellGame(event)),
  });
  await Promise.race([welcomed, ended]);
  const outcome = ended.then(
    () => null,
    (error: Error) => error,
  );
  return matchOf(client, { ended: outcome, close });
}
