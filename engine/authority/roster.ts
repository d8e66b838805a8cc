import { MAX_PLAYERS } from '../settings.ts';
import { checkWhole, NoRoomError, type Openness } from './openness.ts';
import { Peer, type PeerContext, PlayerPeer, type Standing } from './peer.ts';

/** A seat of these goes only to a matchmaker that names it, since its player may yet come. */
const AWAY: readonly Standing[] = ['dropped', 'absent'];
const FREE: readonly Standing[] = ['vacant', 'quit'];

/** Who is in a match. A seat's first player has the seat's number for an address, and everyone else a new one. */
export class Roster {
  /** By seat. Behind them come those who quit, were replaced, and are still owed the end of the log. */
  readonly players: PlayerPeer[];
  readonly spectators = new Set<Peer>();
  private readonly byAddress = new Map<number, Peer>();
  private nextAddress = MAX_PLAYERS;

  /** `onGone` hears of each address that is good no more, and why. */
  constructor(
    private readonly context: PeerContext,
    private readonly openness: Openness,
    private readonly onGone: (address: number, reason: string) => void,
  ) {
    this.players = Array.from({ length: context.settings.players }, (_, seat) =>
      this.enter(new PlayerPeer(seat, context, seat)),
    );
    for (const seat of openness.emptySeats) this.players[seat].standing = 'vacant';
  }

  get seated(): PlayerPeer[] {
    return this.players.slice(0, this.context.settings.players);
  }

  at(address: number): Peer | undefined {
    return this.byAddress.get(address);
  }

  admitPlayer(seat: number | undefined): PlayerPeer {
    const before = this.seatFor(seat);
    if (before.standing === 'vacant') {
      before.standing = 'absent';
      return before;
    }
    const peer = this.enter(new PlayerPeer(this.nextAddress++, this.context, before.player, before));
    this.players[peer.player] = peer;
    if (before.isServed) this.players.push(before);
    else this.dismiss(before, 'the seat has gone to another player');
    return peer;
  }

  admitSpectator(now: number): Peer {
    const { maxSpectators } = this.openness;
    if (this.spectators.size >= maxSpectators)
      throw new NoRoomError(`the match takes ${maxSpectators} spectators at most`);
    const peer = this.enter(new Peer(this.nextAddress++, this.context));
    peer.heardAt = now;
    this.spectators.add(peer);
    return peer;
  }

  /** Lets go of the replaced players who have had all of their log. */
  sweep(): void {
    const { players } = this;
    for (let index = players.length - 1; index >= this.context.settings.players; index--) {
      if (!players[index].isServed) this.dismiss(players.splice(index, 1)[0], 'the player has left the match for good');
    }
  }

  dismiss(peer: Peer, reason: string): void {
    peer.standing = 'dropped';
    this.spectators.delete(peer);
    this.byAddress.delete(peer.address);
    this.onGone(peer.address, reason);
  }

  private seatFor(seat: number | undefined): PlayerPeer {
    const { seated } = this;
    if (seat === undefined) {
      const free = seated.find(({ standing }) => FREE.includes(standing));
      if (free) return free;
      throw new NoRoomError('no seat is empty or was left for good; to replace a player who is away, name the seat');
    }
    checkWhole('the seat', seat, seated.length - 1);
    if ([...FREE, ...AWAY].includes(seated[seat].standing)) return seated[seat];
    throw new NoRoomError(`seat ${seat} is taken`);
  }

  private enter<Entering extends Peer>(peer: Entering): Entering {
    this.byAddress.set(peer.address, peer);
    return peer;
  }
}
