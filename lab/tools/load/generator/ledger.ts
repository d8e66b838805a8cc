import type { EncodedCommand, Verdict } from '../../../../engine/internal.ts';
import type { SliceCounts, Span } from './plan.ts';

interface InFlight {
  readonly sentAt: number;
  readonly slice: number;
  /** A bit for each player who has not had it yet. */
  owed: number;
  wasReceived: boolean;
  isAccepted: boolean;
}

type Identity = Pick<EncodedCommand, 'player' | 'sequence'>;

/** Follows each command of one match from its author to every other player who is in the match. */
export class Ledger {
  private readonly inFlight = new Map<number, InFlight>();
  private readonly tallies = new Map<number, SliceCounts>();
  /** A bit for each. */
  private present: number;

  constructor(
    private readonly slices: readonly Span[],
    private readonly players: number,
  ) {
    this.present = 2 ** players - 1;
  }

  get isSettled(): boolean {
    return this.inFlight.size === 0;
  }

  sent(command: Identity, scheduledAt: number, now: number): void {
    const slice = this.slices.findIndex(({ from, to }) => scheduledAt >= from && scheduledAt < to);
    if (slice < 0) return;
    const tally = this.tallyOf(slice);
    tally.sent++;
    tally.lags.push(rounded(now - scheduledAt));
    this.inFlight.set(this.keyOf(command), {
      sentAt: now,
      slice,
      owed: this.present & ~(1 << command.player),
      wasReceived: false,
      isAccepted: false,
    });
  }

  received(command: Identity, by: number, now: number): void {
    const flight = this.inFlight.get(this.keyOf(command));
    if (!flight || !(flight.owed & (1 << by))) return;
    flight.wasReceived = true;
    flight.owed &= ~(1 << by);
    this.tallyOf(flight.slice).latencies.push(rounded(now - flight.sentAt));
    if (flight.owed === 0 && flight.isAccepted) this.inFlight.delete(this.keyOf(command));
  }

  judged(command: Identity, verdict: Verdict | 'dropped'): void {
    const flight = this.inFlight.get(this.keyOf(command));
    if (!flight) return;
    if (verdict === 'dropped') this.tallyOf(flight.slice).dropped++;
    else if (verdict !== 'onTime') this.tallyOf(flight.slice).late++;
    flight.isAccepted = verdict === 'onTime' || verdict === 'deferred';
    if (!flight.isAccepted || flight.owed === 0) this.inFlight.delete(this.keyOf(command));
  }

  /** One who came late has caught up. A spectator is no `player`, and is owed nothing here. */
  joined(player: number | undefined, took: number, now: number): void {
    if (player !== undefined) this.present |= 1 << player;
    this.tallyAt(now).joinTimes.push(rounded(took));
  }

  /** The player is owed nothing, until it has joined. */
  excuse(player: number): void {
    this.present &= ~(1 << player);
    for (const [key, flight] of this.inFlight) {
      flight.owed &= ~(1 << player);
      if (flight.owed === 0 && flight.isAccepted) this.inFlight.delete(key);
    }
  }

  failed(error: string, now: number): void {
    this.tallyAt(now).errors.push(error);
  }

  /** What is still on its way now never arrives. */
  close(): void {
    for (const { slice, owed, isAccepted, wasReceived } of this.inFlight.values()) {
      if (!isAccepted && !wasReceived) this.tallyOf(slice).dropped++;
      else if (owed > 0) this.tallyOf(slice).lost++;
    }
    this.inFlight.clear();
  }

  takeTallies(): SliceCounts[] {
    const tallies = [...this.tallies.values()];
    this.tallies.clear();
    return tallies;
  }

  private keyOf({ player, sequence }: Identity): number {
    return sequence * this.players + player;
  }

  /** What happens between two stages belongs to the one that is opening. */
  private tallyAt(now: number): SliceCounts {
    const slice = this.slices.findIndex(({ to }) => now < to);
    return this.tallyOf(slice < 0 ? this.slices.length - 1 : slice);
  }

  private tallyOf(slice: number): SliceCounts {
    let tally = this.tallies.get(slice);
    if (!tally) {
      tally = { slice, sent: 0, late: 0, dropped: 0, lost: 0, errors: [], latencies: [], lags: [], joinTimes: [] };
      this.tallies.set(slice, tally);
    }
    return tally;
  }
}

function rounded(ms: number): number {
  return Math.max(0, Math.round(ms * 100) / 100);
}
