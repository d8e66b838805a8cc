import { encodeCover, type Handover, type Wish } from '../protocol/handover.ts';
import type { LogEntry } from '../protocol/log-entry.ts';
import { cutIntoPieces, PieceSender } from '../protocol/transfer.ts';
import { stepLength } from '../settings.ts';
import type { Archive, ArchivedState, Source } from './archive.ts';
import { type Peer, type PeerContext, PlayerPeer } from './peer.ts';
import type { StateSource } from './state-source.ts';

/** A state that is this many ms old is as good as a new one. */
const FRESH = 2000;
/** Each ms of waiting for a new state makes one that is this many ms older worth taking, with the log after it. */
const AGE_PER_WAIT = 10;

/** Where the match stands. `visible` is the latest sealed step that spectators may have. */
export interface Moment {
  readonly now: number;
  readonly sealed: number;
  readonly visible: number;
}

interface Order {
  wish: Wish;
  readonly placed: Moment;
  /** Only for this client: nobody's word on a state harms anybody else. */
  readonly shunned: Set<Source>;
  sent?: ArchivedState | undefined;
}

/** Brings a state to each client that wishes for one, and keeps the archive up. */
export class Supply {
  private readonly orders = new Map<Peer, Order>();
  private transfers = 0;

  constructor(
    private readonly context: PeerContext,
    private readonly archive: Archive,
    private readonly source: StateSource,
  ) {}

  get isBusy(): boolean {
    return this.orders.size > 0;
  }

  /** Takes what an update says of states, or that it says nothing. */
  handle(peer: Peer, handover: Handover | undefined, moment: Moment): void {
    const { wish, receipt, pieces } = handover ?? {};
    const { now } = moment;
    if (pieces) this.source.handlePieces(peer, pieces, now);
    // No state could ever fill it, and the donors would be asked for one after another.
    if (!wish || wish.fromStep > moment.sealed) {
      this.cancel(peer);
      return;
    }
    const order = this.orders.get(peer) ?? { wish, placed: moment, shunned: new Set() };
    this.orders.set(peer, order);
    order.wish = wish;
    if (receipt && peer.delivery?.handleReceipt(receipt, now)) peer.downlink.waitingSince = now;
    // A client that looks out for a later transfer is through with this one, and still has a wish.
    if (!order.sent || !peer.delivery || !receipt || receipt.id <= peer.delivery.id) return;
    if (wish.refused === peer.delivery.id) order.shunned.add(order.sent.source);
    order.sent = undefined;
    peer.delivery = undefined;
  }

  cancel(peer: Peer): void {
    this.orders.delete(peer);
    peer.delivery = undefined;
    peer.downlink.resumesAt = 0;
  }

  tick(moment: Moment): void {
    const { archive, source } = this;
    const wanting = this.isBusy ? this.fill(moment, false) : undefined;
    if (wanting || archive.wantsState(moment.sealed)) {
      const result = source.pursue(wanting?.shunned, moment.sealed, moment.now);
      if (result === 'none') archive.noteFailure(moment.sealed);
      else if (result) archive.add(result, moment.visible);
      if (result) this.fill(moment, result === 'none');
    } else source.stop();
    archive.forgetLog(moment.visible);
  }

  /** Fills the orders that the archive can, and gives the oldest that needs a new state. */
  private fill({ now, sealed, visible }: Moment, isLastResort: boolean): Order | undefined {
    const { settings } = this.context;
    let wanting: Order | undefined;
    for (const [peer, order] of this.orders) {
      if (!peer.isServed) this.cancel(peer);
      if (!peer.isServed || order.sent) continue;
      const { wish, placed, shunned } = order;
      const latest = peer instanceof PlayerPeer ? sealed : visible;
      const usable = this.archive.states.filter(({ step, source }) => step >= wish.fromStep && !shunned.has(source));
      const state = usable.findLast(({ step }) => step <= latest);
      const waited = now - placed.now;
      // A spectator who is held back would have to wait out the whole delay for a new state.
      const takesAny = isLastResort || latest < sealed;
      if (state && (takesAny || (placed.sealed - state.step) * stepLength(settings) <= FRESH + AGE_PER_WAIT * waited)) {
        this.send(peer, order, state);
      } else if (isLastResort && waited > settings.silenceLimit && peer.downlink.needsState) {
        peer.reject('nobody could give a state with the agreed hash', now);
      } else if (latest === sealed || usable.length === 0) wanting ??= order;
      // The wait is the relay's, and no deafness of the client's.
      if (peer.downlink.needsState) peer.downlink.waitingSince = now;
    }
    return wanting;
  }

  private send(peer: Peer, order: Order, state: ArchivedState): void {
    const ownEntries = peer instanceof PlayerPeer ? this.ownEntries(peer, order.wish, state.logCount) : [];
    const cover = cutIntoPieces(encodeCover({ ...state, ownEntries }));
    order.sent = state;
    peer.downlink.resumesAt = state.logCount;
    peer.delivery = new PieceSender(++this.transfers, [...cover, ...state.pieces], peer.downlink.budget);
  }

  private ownEntries(peer: PlayerPeer, { fromSequence }: Wish, logCount: number): LogEntry[] {
    const { player, downlink, presence } = peer;
    const mayLack = fromSequence < peer.intake.nextSequence;
    const commands = mayLack
      ? [...peer.missed, ...this.context.log.commandsOf(player, downlink.acknowledged, logCount)]
      : [];
    const entries = commands.filter(({ sequence }) => sequence >= fromSequence);
    return presence && presence.index < logCount ? [...entries, presence] : entries;
  }
}
