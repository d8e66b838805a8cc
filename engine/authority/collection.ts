import type { Pieces } from '../protocol/handover.ts';
import { PieceReceiver } from '../protocol/transfer.ts';
import type { HashReferee } from './hash-referee.ts';
import type { PlayerPeer } from './peer.ts';

/** Beyond what their links explain, in ms: how long players have for their hash, and the donor for its next piece. */
const PATIENCE = { hash: 300, piece: 700 } as const;
/** Each piece earns the donor this many ms, so one that only trickles runs out of time. */
const TIME_PER_PIECE = 500;

/** One attempt to get a sealed state from a player, and its hash from all who keep up. */
export class Collection {
  private readonly receiver: PieceReceiver;
  private readonly votingEndsAt: number;
  private deadline: number;
  private hash: number | undefined;

  /** The step must not be sealed before `sealedAt`: the call then reaches each player no later than its seal. */
  constructor(
    readonly step: number,
    readonly donor: PlayerPeer,
    private readonly voters: readonly PlayerPeer[],
    sealedAt: number,
  ) {
    this.receiver = new PieceReceiver(step);
    for (const peer of voters) {
      peer.call = { step, receiver: peer === donor ? this.receiver : undefined };
      peer.owesCall = true;
    }
    const slowest = Math.max(...voters.map(({ downlink }) => downlink.budget.resendDelay));
    this.votingEndsAt = sealedAt + PATIENCE.hash + 2 * slowest;
    this.deadline = Math.max(this.votingEndsAt, sealedAt + this.piecePatience);
  }

  handlePieces(pieces: Pieces, now: number): void {
    const earned = this.deadline + TIME_PER_PIECE * this.receiver.add(pieces);
    this.deadline = Math.max(this.votingEndsAt, Math.min(earned, now + this.piecePatience));
    this.donor.owesCall = true;
  }

  /** Undefined while it goes on. The relay cannot see into the pieces: whoever gets them checks them. */
  outcome(referee: HashReferee, now: number): { hash: number; pieces: readonly Uint8Array[] } | 'failed' | undefined {
    const { step, donor, receiver } = this;
    this.hash ??= referee.agreedHash(step, now < this.votingEndsAt ? this.voters.length : 0);
    const { hash } = this;
    const hasDeclined = receiver.pieces[0]?.length === 0;
    if (hasDeclined || (hash !== undefined && (referee.hashOf(step, donor.player) ?? hash) !== hash)) return 'failed';
    if (receiver.isComplete && hash !== undefined) return { hash, pieces: receiver.pieces };
    return now > this.deadline || donor.standing !== 'playing' ? 'failed' : undefined;
  }

  close(): void {
    for (const peer of this.voters) peer.call = undefined;
  }

  private get piecePatience(): number {
    return PATIENCE.piece + 3 * this.donor.downlink.budget.resendDelay;
  }
}
