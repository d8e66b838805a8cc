// Who is in a match at which time: players who come late or leave early, and spectators.
import type { PlayerPlan } from '../../../clients/internal.ts';
import { formatDuration, SettingError } from '../../../netem/index.ts';
import { parseMoment, type Timing } from './match-settings.ts';
import { conditionsOf, type PlayerConditions, type PlayerContext } from './players.ts';
import { at } from './problem.ts';

/** In match time. */
export type Stay = Pick<PlayerPlan, 'joinAt' | 'leaveAt'>;

type WrittenStay = { readonly [Key in keyof Stay]?: unknown };

/** A spectator's token does not outlast a long warm-up, in ms. */
const LATEST_SPECTATOR = 30_000;

/** For each entry of `players`. Throws `SettingError`. */
export function staysOf(
  players: number | readonly (WrittenStay | null)[],
  timing: Timing,
  isOnZeroLag: boolean,
): Stay[] {
  const written = typeof players === 'number' ? new Array<null>(players).fill(null) : players;
  const stays = written.map((given, entry): Stay => {
    const own = given ?? {};
    const keys = (['joinAt', 'leaveAt'] as const).filter((key) => own[key] !== undefined);
    if (keys.length > 0 && !isOnZeroLag) throw notOnZeroLag(['players', entry, keys[0]]);
    return Object.fromEntries(
      keys.map((key) => [key, timing.warmup + at(['players', entry, key], () => parseMoment(own[key], timing))]),
    );
  });
  checkAttendance(stays, timing);
  return stays;
}

function checkAttendance(stays: readonly Stay[], { warmup }: Timing): void {
  if (stays.every(({ joinAt }) => joinAt !== undefined)) {
    throw new SettingError('Somebody has to start the match. Remove joinAt from one player.', ['players', 0, 'joinAt']);
  }
  for (const [entry, { joinAt = warmup, leaveAt }] of stays.entries()) {
    if (leaveAt === undefined) continue;
    const path = ['players', entry, 'leaveAt'];
    if (leaveAt <= joinAt) throw new SettingError(`It must be later than ${formatDuration(joinAt - warmup)}.`, path);
    if (stays.some((other) => (other.joinAt ?? 0) < leaveAt && (other.leaveAt ?? Number.POSITIVE_INFINITY) > leaveAt))
      continue;
    throw new SettingError(
      'Nobody would be left, and a match ends with its last player. Let another one stay longer.',
      path,
    );
  }
}

/** Each as if it were a player with no script, whom only the events for every player befall. Throws `SettingError`. */
export function spectatorsOf(context: PlayerContext): PlayerConditions[] {
  const { cell, game, events } = context;
  const own = typeof cell.spectators === 'number' ? new Array(cell.spectators).fill(null) : cell.spectators;
  if (own.length > 0 && !game) throw notOnZeroLag(['spectators']);
  const asPlayers = {
    ...context,
    cell: { ...cell, players: own, script: 'idle', reaction: undefined, browser: undefined },
    events: events.filter(({ player }) => player === undefined),
  };
  try {
    return own.map((_, index) => conditionsOf(index, asPlayers));
  } catch (error) {
    if (!(error instanceof SettingError) || error.path[0] !== 'players') throw error;
    throw new SettingError(error.message, ['spectators', ...error.path.slice(1)]);
  }
}

export function spectatorsStay({ warmup }: Timing): Stay {
  return { joinAt: Math.min(warmup, LATEST_SPECTATOR) };
}

/** As a cell's conditions have it: from the end of the warm-up. */
export function describeStay(stay: Stay, { warmup }: Timing): Stay {
  return Object.fromEntries(Object.entries(stay).map(([key, time]) => [key, time - warmup]));
}

function notOnZeroLag(path: (string | number)[]): SettingError {
  return new SettingError('The lab can do this only for a game on ZeroLag. Remove it.', path);
}
