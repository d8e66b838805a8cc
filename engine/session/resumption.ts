import { DecodeError } from '../bytes.ts';
import { type Cover, decodeCovered, type Handover, type Pieces, type Wish } from '../protocol/handover.ts';
import { PieceReceiver } from '../protocol/transfer.ts';
import type { SimulatorInput } from '../waves/messages.ts';

/** A game that falls out of sync again and again is set right at most once in so many ms. */
const RECOVERY_PAUSE = 5000;

/** Gets a sealed state from the relay, and has the simulator check it and go on from it. */
export class Resumption {
  /** The latest step that the simulator has hashed. */
  hashedStep = 0;
  recoveredAt = Number.NEGATIVE_INFINITY;
  /** The hashes up to this step are from before the latest state. */
  private outdatedStep = 0;
  private wish: Wish | undefined;
  private receiver: PieceReceiver | undefined;
  /** Of the state that the simulator is checking. */
  private cover: Cover | undefined;

  constructor(private readonly toSimulator: (input: SimulatorInput) => void) {}

  get isOn(): boolean {
    return this.wish !== undefined;
  }

  /** What each update must tell the relay. */
  get handover(): Handover | undefined {
    return this.wish && { wish: this.wish, receipt: this.receiver?.receipt };
  }

  wantsRecovery(astrayStep: number, now: number): boolean {
    return astrayStep > this.outdatedStep && now - this.recoveredAt > RECOVERY_PAUSE;
  }

  /** The simulator keeps the commands from `fromStep` on, so the log never has to go back. */
  begin(fromStep: number, fromSequence: number): void {
    this.wish = { fromStep, fromSequence, refused: 0 };
    this.toSimulator({ kind: 'hold', step: fromStep });
  }

  handlePieces(pieces: Pieces): void {
    if (!this.wish || this.cover) return;
    if (!this.receiver || pieces.id > this.receiver.id) this.receiver = new PieceReceiver(pieces.id);
    if (this.receiver.add(pieces) === 0 || !this.receiver.isComplete) return;
    try {
      const { state, ...cover } = decodeCovered(this.receiver.joined());
      this.cover = cover;
      if (cover.step < this.wish.fromStep) this.handleChecked(false);
      else this.toSimulator({ kind: 'restore', step: cover.step, hash: cover.hash, state });
    } catch (error) {
      if (!(error instanceof DecodeError)) throw error;
      this.handleChecked(false);
    }
  }

  /** Gives where the client goes on from, if the state was sound. */
  handleChecked(isSound: boolean): Cover | undefined {
    const { wish, receiver, cover } = this;
    this.cover = undefined;
    this.wish = isSound || !wish || !receiver ? undefined : { ...wish, refused: receiver.id };
    // Its id stays, to tell the stragglers of this transfer from the pieces of the next.
    this.receiver = receiver && new PieceReceiver(receiver.id + 1);
    if (isSound && cover) this.outdatedStep = Math.max(this.hashedStep, cover.step);
    return isSound ? cover : undefined;
  }
}
