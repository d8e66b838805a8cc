import { type ClientUpdate, MAX_PACKET_BYTES } from '../protocol/client-packet.ts';
import type { LogEntry } from '../protocol/log-entry.ts';
import { hasBit, Outbox } from '../protocol/outbox.ts';
import { ENTRY_BYTES } from '../protocol/packed-entries.ts';
import { SPECTATOR_PERIOD } from '../protocol/relay-packet.ts';
import { SendBudget } from '../protocol/send-budget.ts';
import type { VerdictLog } from './verdict-log.ts';

/** The relay's SCTP takes a round trip to get over each lost packet, however small. So none counts for less than this. */
const LEAST_PACKET_BYTES = 56;
/** Of a small entry, and of what comes before the entries. */
const USUAL_BYTES = 7;
const RIDES = { news: 2, other: 1 } as const;
const QUICK_COPIES = 2;
/** How long an all-cost entry is worth packets of its own. */
const URGENT_FOR = 700;
/** With less than this share of the budget left, news waits up to `SHARING_WAIT` ms to share a packet. */
const KEPT_FROM_HASTE = 0.25;
const SHARING_WAIT = 25;
/** Seals keep coming at this pace when there is nothing else to send. */
const HEARTBEAT = 100;
/** This many unsent entries are a backlog, and fill a packet without waiting. */
const BACKLOG = 32;
const MOST_UNDER_WAY = 1024;
const ENTRY_ROOM = MAX_PACKET_BYTES - 64;
const ROUND_TRIP = { min: 10, max: 3000 } as const;
const NEVER = Number.POSITIVE_INFINITY;

/** Brings the log to one client. What is not under way waits in the log, so a deaf peer costs no memory of its own. */
export class Downlink {
  /** All entries below this have arrived. */
  acknowledged = 0;
  /** Entries from this one on are not for this player. */
  limit = NEVER;
  /** Since when it has been owed entries without acknowledging any. */
  waitingSince = NEVER;
  /** Where it will go on, once it has the state that is on its way. */
  resumesAt = 0;
  readonly budget = new SendBudget(LEAST_PACKET_BYTES);
  private nextUnsent = 0;
  private isStartingOver = false;
  /** It has none of the log, and waits for a state. */
  private isBlank = false;
  private updatedAt = 0;
  private readonly outbox = new Outbox<LogEntry>(this.budget, QUICK_COPIES);

  /** Without a `player` it serves a spectator, to whom nothing is urgent. */
  constructor(
    private readonly log: VerdictLog,
    private readonly player: number | undefined,
  ) {}

  /** The next entry that it needs is no longer in the log. */
  get isForgotten(): boolean {
    return this.nextUnsent < this.log.first && !this.isStartingOver;
  }

  /** It is sent no entries until it has gone on from a state. */
  get needsState(): boolean {
    return this.isBlank || this.isForgotten;
  }

  /** Forgets what was acknowledged, and goes on from what the client's next update says it has. */
  startOver(now: number): void {
    this.isStartingOver = true;
    this.acknowledged = 0;
    this.nextUnsent = 0;
    this.outbox.clear();
    this.budget.startOver(now);
    this.waitingSince = NEVER;
  }

  handleUpdate({ logCount, ackMask, ping, handover }: ClientUpdate, now: number): void {
    const { budget, outbox } = this;
    if (ping) budget.setRoundTrip(Math.min(Math.max(ping.resendDelay, ROUND_TRIP.min), ROUND_TRIP.max), now);
    // A player who is heard again after an outage can most likely be reached again too.
    if (outbox.size === 0 || budget.isOverdue(now - this.updatedAt)) budget.answered(now);
    this.updatedAt = now;
    if (logCount > this.log.count) return;
    this.isStartingOver = false;
    this.isBlank = logCount === 0 && handover?.wish !== undefined;
    if (this.isForgotten) this.waitingSince = Math.min(this.waitingSince, now);
    const advanced = logCount > this.acknowledged;
    if (!advanced && ackMask.length === 0) return;
    this.acknowledged = Math.max(this.acknowledged, logCount);
    this.nextUnsent = Math.max(this.nextUnsent, logCount);
    outbox.acknowledge(
      logCount + 8 * ackMask.length,
      (index) => index < logCount || hasBit(ackMask, index - logCount),
      now,
    );
    if (advanced) this.waitingSince = this.acknowledged < this.nextUnsent ? now : NEVER;
  }

  /** When entries that were never sent are worth a packet. */
  newDueAt(now: number): number {
    const { budget, log, player, nextUnsent } = this;
    const unsent = this.sendable;
    if (unsent <= 0) return NEVER;
    if (budget.isHoldingBack(now)) return budget.sentAt + budget.heldPause(now);
    if (unsent >= BACKLOG) return now;
    if (player === undefined) return budget.sentAt + SPECTATOR_PERIOD;
    for (let index = nextUnsent; index < nextUnsent + unsent; index++) {
      if (!log.isNews(index, player)) continue;
      return budget.spare(now, KEPT_FROM_HASTE) > 0 ? now : budget.sentAt + Math.min(SHARING_WAIT, budget.lull);
    }
    return budget.sentAt + budget.lull;
  }

  /** When a repeat or a bare seal is worth a packet. It then goes at a step. */
  stepDueAt(now: number): number {
    const { budget, outbox } = this;
    const heartbeat = budget.isHoldingBack(now) ? Math.max(HEARTBEAT, outbox.probeGap) : HEARTBEAT;
    return Math.min(budget.sentAt + heartbeat, outbox.dueAt(now));
  }

  /** The entries for a packet that goes now: repeats, and then as many new ones as there is room for. */
  take(now: number, isStep: boolean): LogEntry[] {
    const { log, outbox, player } = this;
    const freeBytes = LEAST_PACKET_BYTES - USUAL_BYTES * (1 + this.sendable);
    const entries = outbox.takeRepeats(now, isStep, freeBytes);
    let room = ENTRY_ROOM;
    for (const { payload } of entries) room -= ENTRY_BYTES.most + payload.length;
    for (; this.sendable > 0; this.nextUnsent++) {
      const entry = log.at(this.nextUnsent);
      room -= ENTRY_BYTES.most + entry.payload.length;
      if (room < 0) break;
      entries.push(entry);
      const isLive = log.count - entry.index <= BACKLOG;
      const isNews = isLive && player !== undefined && log.isNews(entry.index, player);
      const urgentUntil = isNews && log.isUrgent(entry.index, player) ? now + URGENT_FOR : now;
      const rides = isLive ? RIDES[isNews ? 'news' : 'other'] : 0;
      outbox.add(
        { id: entry.index, item: entry, bytes: ENTRY_BYTES.usual + entry.payload.length, rides, urgentUntil },
        now,
      );
      this.waitingSince = Math.min(this.waitingSince, now);
    }
    return entries;
  }

  /** How many entries were never sent, if any may be sent now. */
  private get sendable(): number {
    const { budget, outbox } = this;
    if (this.isStartingOver || this.needsState) return 0;
    if (outbox.bytes >= budget.window || outbox.size >= MOST_UNDER_WAY) return 0;
    return Math.min(this.log.count, this.limit) - this.nextUnsent;
  }
}
