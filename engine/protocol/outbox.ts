import type { SendBudget } from './send-budget.ts';

/** Large messages wait longest in a data channel, so the repeats in one packet stay small: two of the largest commands. */
const REPEAT_ROOM = { bytes: 448, count: 32 } as const;
/** While holding back, a packet only has to call forth an answer. */
const PROBE_BYTES = 24;
const SHORTEST_PROBE_GAP = 50;
/** Copies beyond the first few are a luxury, and leave this share of the budget. */
const KEPT_FROM_LATER_COPIES = 0.5;
const NEVER = Number.POSITIVE_INFINITY;

export interface NewParcel<Item> {
  /** Above that of every earlier one. */
  readonly id: number;
  readonly item: Item;
  readonly bytes: number;
  /** How many of the next packets carry it along, unless it is acknowledged first. */
  readonly rides: number;
  /** Until this time a repeat is worth a packet of its own. */
  readonly urgentUntil: number;
}

/** Why a parcel should go in the packet that is being filled, from the best reason to none. */
type Need = 'overdue' | 'urgent' | 'ride' | 'luxury' | 'none';

interface Parcel<Item> extends NewParcel<Item> {
  readonly firstSentAt: number;
  copies: number;
  sentAt: number;
  /** When it was first sent, or last sent for being overdue. */
  awaitedSince: number;
  need: Need;
}

export function hasBit(mask: Uint8Array, bit: number): boolean {
  return ((mask[bit >> 3] >> (bit & 7)) & 1) === 1;
}

/** What was sent in one direction and is not acknowledged yet. It chooses what to send again, within a budget. */
export class Outbox<Item> {
  bytes = 0;
  private readonly parcels: Parcel<Item>[] = [];
  private resentAt = Number.NEGATIVE_INFINITY;
  private acknowledgedAt = Number.NEGATIVE_INFINITY;
  private highestAcknowledged = -1;

  /** An urgent parcel goes `quickCopies` times a step apart, and then once a lull. */
  constructor(
    private readonly budget: SendBudget,
    private readonly quickCopies: number,
  ) {}

  get size(): number {
    return this.parcels.length;
  }

  get oldestId(): number | undefined {
    return this.parcels[0]?.id;
  }

  add({ id, item, bytes, rides, urgentUntil }: NewParcel<Item>, now: number): void {
    this.parcels.push({
      id,
      item,
      bytes,
      rides,
      urgentUntil,
      firstSentAt: now,
      copies: 1,
      sentAt: now,
      awaitedSince: now,
      need: 'none',
    });
    this.bytes += bytes;
  }

  /** Looks at the parcels with an id below `end`. */
  acknowledge(end: number, hasArrived: (id: number) => boolean, now: number): void {
    const { parcels, budget } = this;
    const wasWindowFull = this.bytes > budget.window / 2;
    let kept = 0;
    let index = 0;
    for (; index < parcels.length && parcels[index].id < end; index++) {
      const parcel = parcels[index];
      if (hasArrived(parcel.id)) {
        this.bytes -= parcel.bytes;
        // The answer to a parcel that was sent again says nothing of a queue.
        if (parcel.awaitedSince === parcel.firstSentAt)
          budget.acknowledged(parcel.bytes, now - parcel.firstSentAt, wasWindowFull);
        budget.answered(now);
        this.acknowledgedAt = now;
        this.highestAcknowledged = Math.max(this.highestAcknowledged, parcel.id);
      } else parcels[kept++] = parcel;
    }
    if (kept === index) return;
    while (index < parcels.length) parcels[kept++] = parcels[index++];
    parcels.length = kept;
  }

  clear(): void {
    this.parcels.length = 0;
    this.bytes = 0;
    this.highestAcknowledged = -1;
  }

  /** The earliest time at which a repeat is worth a packet of its own. Ask at each step. */
  dueAt(now: number): number {
    if (this.parcels.length === 0) return NEVER;
    const { budget } = this;
    const isHoldingBack = budget.isHoldingBack(now);
    let urgentAt = NEVER;
    let overdueAt = NEVER;
    for (const parcel of this.parcels) {
      overdueAt = Math.min(overdueAt, Math.max(this.overdueAt(parcel), this.mayResendAt(parcel, now)));
      if (now >= parcel.urgentUntil || budget.spare(now, this.keptFrom(parcel)) <= 0) continue;
      const pause = isHoldingBack ? budget.heldPause(now) : parcel.copies < this.quickCopies ? 0 : budget.lull;
      urgentAt = Math.min(urgentAt, budget.sentAt + pause);
    }
    const pause = isHoldingBack ? this.probeGap : budget.lull;
    return Math.min(urgentAt, Math.max(overdueAt, budget.sentAt + pause));
  }

  /** The time between packets while holding back. */
  get probeGap(): number {
    return Math.max(SHORTEST_PROBE_GAP, this.budget.resendDelay / 2);
  }

  /** The repeats for a packet that goes now, by rising id. `freeBytes` of them add nothing to what it counts for. */
  takeRepeats(now: number, isStep: boolean, freeBytes = 0): Item[] {
    const { budget } = this;
    const isHoldingBack = budget.isHoldingBack(now);
    const wanted: Parcel<Item>[] = [];
    let bytes = 0;
    for (const parcel of this.parcels) {
      parcel.need = this.needOf(parcel, now, isStep, isHoldingBack);
      if (parcel.need === 'none') continue;
      wanted.push(parcel);
      bytes += parcel.bytes;
    }
    const room = isHoldingBack ? PROBE_BYTES : REPEAT_ROOM.bytes;
    const allFit =
      bytes <= Math.min(room / 2, budget.spare(now, KEPT_FROM_LATER_COPIES)) && wanted.length <= REPEAT_ROOM.count;
    const items: Item[] = [];
    for (const parcel of allFit ? wanted : this.choose(wanted, room, freeBytes, now)) {
      parcel.copies++;
      parcel.sentAt = now;
      if (parcel.need === 'overdue') {
        parcel.awaitedSince = now;
        this.resentAt = now;
      }
      items.push(parcel.item);
    }
    return items;
  }

  private needOf(parcel: Parcel<Item>, now: number, isStep: boolean, isHoldingBack: boolean): Need {
    const { lull } = this.budget;
    if (parcel.sentAt === now) return 'none';
    const isOverdue = now >= this.overdueAt(parcel);
    if (isOverdue && now >= this.mayResendAt(parcel, now)) return 'overdue';
    if (now >= parcel.urgentUntil)
      return parcel.copies <= parcel.rides && !isHoldingBack && !isOverdue ? 'ride' : 'none';
    // With no lull it goes at every step, and needs no ride in between.
    if (!isStep && lull === 0) return 'none';
    if (this.keptFrom(parcel) === 0) return 'urgent';
    return now >= parcel.sentAt + lull ? 'luxury' : 'none';
  }

  /** Where not all fit. What is lost holds up the seals, so it always has half of the room and a place for one. */
  private choose(wanted: readonly Parcel<Item>[], room: number, freeBytes: number, now: number): Parcel<Item>[] {
    const taken = new Set<Parcel<Item>>();
    let used = 0;
    const take = (parcels: readonly Parcel<Item>[], upTo: number, takesOneOfAnySize: boolean): void => {
      const usedBefore = used;
      for (const parcel of parcels) {
        if (taken.has(parcel)) continue;
        const fits = used + parcel.bytes <= upTo || (takesOneOfAnySize && used === usedBefore);
        if (!fits || taken.size === REPEAT_ROOM.count) return;
        used += parcel.bytes;
        taken.add(parcel);
      }
    };
    const having = (need: Need): Parcel<Item>[] => wanted.filter((parcel) => parcel.need === need);
    const overdue = having('overdue');
    const early = (['urgent', 'ride'] as const).flatMap((need) => having(need).sort((a, b) => a.copies - b.copies));
    const later = having('luxury').sort((a, b) => a.sentAt - b.sentAt);
    const share = overdue.length > 0 ? room / 2 : room;
    const [forEarly, forLater] = [0, KEPT_FROM_LATER_COPIES].map((kept) => this.budget.spare(now, kept));
    take(overdue, room / 2, true);
    const resent = used;
    take(early, resent + Math.min(share, Math.max(freeBytes, forEarly)), forEarly > 0);
    take(later, resent + Math.min(share, forLater), forLater > 0 && used === resent);
    take(overdue, room, false);
    return wanted.filter((parcel) => taken.has(parcel));
  }

  /** While earlier parcels are still being acknowledged, and no later one, it is in a queue and not lost. */
  private overdueAt({ id, awaitedSince }: Parcel<Item>): number {
    const { resendDelay } = this.budget;
    const queuedUntil = id > this.highestAcknowledged ? this.acknowledgedAt + resendDelay / 2 : awaitedSince;
    return Math.max(awaitedSince + resendDelay, queuedUntil);
  }

  private keptFrom({ copies, rides }: Parcel<Item>): number {
    return copies < Math.max(1 + rides, this.quickCopies) ? 0 : KEPT_FROM_LATER_COPIES;
  }

  /** What a later parcel has overtaken is lost, and goes again whatever the budget. A mere guess has to ration itself. */
  private mayResendAt({ id }: Parcel<Item>, now: number): number {
    const { budget } = this;
    if (budget.isHoldingBack(now)) return this.resentAt + this.probeGap;
    return id < this.highestAcknowledged || budget.spare(now, 0) > 0 ? now : this.resentAt + budget.resendDelay / 4;
  }
}
