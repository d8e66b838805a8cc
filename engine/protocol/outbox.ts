/** SCTP queues even unreliable messages under loss, and large ones for long, so repeats stay small. */
const REPEAT_BYTES = 256;

interface Parcel {
  readonly id: number;
  readonly bytes: Uint8Array;
  /** Until this time it is repeated every step; then only after the resend delay. */
  readonly eagerUntil: number;
  sentAt: number;
}

/** How long an all-cost parcel is repeated every step. Later repeats save nothing, and would feed a full queue. */
export function eagerSpan(timeout: number): number {
  return timeout + 500;
}

/** The least time between repeats. It is none, but for an end that has long been silent and may be gone. */
export function repeatPause(silence: number, resendDelay: number): number {
  return silence > 5000 + resendDelay ? 250 : 0;
}

/** What was sent and is not acknowledged yet: the `allCost` and `reliable` channels of one direction. */
export class Outbox {
  private readonly parcels: Parcel[] = [];

  get size(): number {
    return this.parcels.length;
  }

  get oldestId(): number | undefined {
    return this.parcels[0]?.id;
  }

  add(id: number, bytes: Uint8Array, now: number, eagerFor: number): void {
    this.parcels.push({ id, bytes, eagerUntil: now + eagerFor, sentAt: now });
  }

  /** Ids rise, so this touches only what it removes. */
  acknowledgeBelow(id: number): void {
    const { parcels } = this;
    while (parcels.length > 0 && parcels[0].id < id) parcels.shift();
  }

  acknowledge(hasArrived: (id: number) => boolean): void {
    let kept = 0;
    for (const parcel of this.parcels) if (!hasArrived(parcel.id)) this.parcels[kept++] = parcel;
    this.parcels.length = kept;
  }

  clear(): void {
    this.parcels.length = 0;
  }

  /** The earliest time at which something wants repeating. */
  dueAt(now: number, resendDelay: number): number {
    let earliest = Number.POSITIVE_INFINITY;
    for (const parcel of this.parcels) {
      earliest = Math.min(earliest, now < parcel.eagerUntil ? now : parcel.sentAt + resendDelay);
      if (earliest <= now) break;
    }
    return earliest;
  }

  /** One packet's worth of repeats. Those that can still be on time go first, but leave room for the others. */
  takeRepeats(now: number, resendDelay: number): Uint8Array[] {
    const repeats: Uint8Array[] = [];
    if (this.parcels.length === 0) return repeats;
    const eager: Parcel[] = [];
    const overdue: Parcel[] = [];
    for (const parcel of this.parcels) {
      if (now < parcel.eagerUntil) {
        if (parcel.sentAt < now) eager.push(parcel);
      } else if (now >= parcel.sentAt + resendDelay) overdue.push(parcel);
    }
    // Longest waiting first, so that more eager parcels than fit take turns.
    if (eager.length > 1) eager.sort((a, b) => a.sentAt - b.sentAt);
    const used = fill(repeats, eager, overdue.length > 0 ? REPEAT_BYTES / 2 : REPEAT_BYTES, now);
    fill(repeats, overdue, REPEAT_BYTES - used, now);
    return repeats;
  }
}

/** The first parcel goes in whatever its size. */
function fill(repeats: Uint8Array[], parcels: readonly Parcel[], room: number, now: number): number {
  let used = 0;
  for (const parcel of parcels) {
    if (used > 0 && used + parcel.bytes.length > room) break;
    used += parcel.bytes.length;
    parcel.sentAt = now;
    repeats.push(parcel.bytes);
  }
  return used;
}
