import { randomBytes } from 'node:crypto';
import type { MatchSettings } from '../../engine/internal.ts';
import { Budget } from '../budget.ts';
import type { Connection } from '../connection.ts';
import type { HostedMatch } from './hosted-match.ts';

const TOKEN_BYTES = 16;
const SPARE_PACKETS_PER_SECOND = 100;
// In seconds. TCP delivers a whole outage at once, and that must not look like a flood.
const BURST = 5;
const DEBT = 10;

/** A player's or a spectator's place in a match. It outlasts connections, so reconnecting does not refill its budget. */
export class Seat {
  readonly token = randomBytes(TOKEN_BYTES).toString('base64url');
  readonly budget: Budget;
  connection: Connection | undefined;
  /** A WebRTC connection that was offered under this token and has not said hello. */
  offered: Connection | undefined;

  constructor(
    readonly match: HostedMatch,
    /** What the match's authority knows it by. */
    readonly address: number,
    /** Undefined for a spectator. */
    readonly player: number | undefined,
    settings: MatchSettings,
  ) {
    const commandRate = player === undefined ? 0 : settings.commandRate;
    this.budget = new Budget(2 * settings.stepRate + commandRate + SPARE_PACKETS_PER_SECOND, BURST, DEBT);
  }
}
