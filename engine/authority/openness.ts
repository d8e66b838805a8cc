import type { MatchSettings } from '../settings.ts';

/** Who may come into a match after its start. Only the relay needs to know, so this is no part of the settings. */
export interface Openness {
  /** The start does not wait for these seats, which have no token until a player is admitted to them. */
  readonly emptySeats: readonly number[];
  /** The most spectators at a time. */
  readonly maxSpectators: number;
  /** How much further behind the players the spectators are held, in ms. */
  readonly spectatorDelay: number;
  /** Whether a player whose hash is outvoted is set right from a snapshot. */
  readonly recover: boolean;
}

export type ChosenOpenness = { readonly [Name in keyof Openness]?: Openness[Name] | undefined };

export const MAX_SPECTATORS = 10_000;
const MAX_SPECTATOR_DELAY = 600_000;

/** Fills in the defaults. Throws `RangeError` on what is out of range. */
export function opennessOf(chosen: ChosenOpenness, { players }: MatchSettings): Openness {
  const { emptySeats = [], maxSpectators = 16, spectatorDelay = 0, recover = false } = chosen;
  if (!Array.isArray(emptySeats)) throw new RangeError('emptySeats must be a list of seats, such as [2, 3]');
  for (const seat of emptySeats) checkWhole('each of emptySeats', seat, players - 1);
  if (new Set(emptySeats).size === players) throw new RangeError('emptySeats must leave a player to start the match');
  checkWhole('maxSpectators', maxSpectators, MAX_SPECTATORS);
  checkWhole('spectatorDelay', spectatorDelay, MAX_SPECTATOR_DELAY);
  return { emptySeats, maxSpectators, spectatorDelay, recover };
}

export function checkWhole(name: string, value: number, max: number): void {
  if (Number.isInteger(value) && value >= 0 && value <= max) return;
  throw new RangeError(`${name} must be a whole number from 0 to ${max}, not ${value}`);
}

/** The request is sound, but the match has no room for it now. */
export class NoRoomError extends Error {
  override name = 'NoRoomError';
}
