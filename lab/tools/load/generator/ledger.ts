import type { EncodedCommand, Verdict } from '../../../../engine/internal.ts';
import type { SliceCounts, Span } from './plan.ts';

interface InFlight {
  readonly sentAt: number;
  readonly slice: number;
  /** Players who have not had it yet. */
  owed: number;
  isAccepted: boolean;
}

type Identity = Pick<EncodedCommand, 'player' | 'sequence'>;

/** Follows each command of one match from its author to every other player. */
export class Ledger {
  private readonly inFlight = new Map<number, InFlight>();
  private readonly tallies = new Map<number, SliceCounts>();

  constructor(
    private readonly slices: readonly Span[],
    private readonly players: number,
  ) {}

  get isSettled(): boolean {
    return this.inFlight.size === 0;
  }

  sent(command: Identity, scheduledAt: number, now: number): void {
    const slice = this.slices.findIndex(({ from, to }) => scheduledAt >= from && scheduledAt < to);
    if (slice < 0) return;
    const tally = this.tallyOf(slice);
    tally.sent++;
    tally.lags.push(rounded(now - scheduledAt));
    this.inFlight.set(this.keyOf(command), { sentAt: now, slice, owed: this.players - 1, isAccepted: false });
  }

  received(command: Identity, now: number): void {
    const flight = this.inFlight.get(this.keyOf(command));
    if (!flight) return;
    this.tallyOf(flight.slice).latencies.push(rounded(now - flight.sentAt));
    if (--flight.owed === 0 && flight.isAccepted) this.inFlight.delete(this.keyOf(command));
  }

  judged(command: Identity, verdict: Verdict | 'dropped'): void {
    const flight = this.inFlight.get(this.keyOf(command));
    if (!flight) return;
    if (verdict === 'dropped') this.tallyOf(flight.slice).dropped++;
    else if (verdict !== 'onTime') this.tallyOf(flight.slice).late++;
    flight.isAccepted = verdict === 'onTime' || verdict === 'deferred';
    if (!flight.isAccepted || flight.owed === 0) this.inFlight.delete(this.keyOf(command));
  }

  /** An error between two stages belongs to the one that is opening. */
  failed(error: string, now: number): void {
    const slice = this.slices.findIndex(({ to }) => now < to);
    this.tallyOf(slice < 0 ? this.slices.length - 1 : slice).errors.push(error);
  }

  /** What is still on its way now never arrives. */
  close(): void {
    for (const { slice, owed, isAccepted } of this.inFlight.values()) {
      const wasAccepted = isAccepted || owed < this.players - 1;
      if (!wasAccepted) this.tallyOf(slice).dropped++;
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

  private tallyOf(slice: number): SliceCounts {
    let tally = this.tallies.get(slice);
    if (!tally) {
      tally = { slice, sent: 0, late: 0, dropped: 0, lost: 0, errors: [], latencies: [], lags: [] };
      this.tallies.set(slice, tally);
    }
    return tally;
  }
}

function rounded(ms: number): number {
  return Math.max(0, Math.round(ms * 100) / 100);
}
