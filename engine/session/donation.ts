import type { StepHash } from '../protocol/client-packet.ts';
import type { RelayUpdate } from '../protocol/relay-packet.ts';
import { cutIntoPieces } from '../protocol/transfer.ts';
import type { SimulatorInput } from '../waves/messages.ts';
import type { Uplink } from './uplink.ts';

/** Answers the relay's calls for the hash of a step, and for its state. */
export class Donation {
  private step = 0;
  private isDonor = false;
  private hash: StepHash | undefined;

  constructor(
    private readonly uplink: Uplink,
    private readonly toSimulator: (input: SimulatorInput) => void,
  ) {}

  /** Call it before the simulator hears of the update's seal, after which it might let go of the state. */
  handleUpdate({ seal, handover }: RelayUpdate, now: number): void {
    const { uplink } = this;
    const call = handover?.call;
    if (call === undefined) {
      // An update with an older seal may have been sent before the call.
      if (this.isDonor && seal.step >= this.step) this.stop();
      return;
    }
    const receipt = handover?.receipt;
    if (call > this.step) {
      this.stop();
      this.step = call;
      this.isDonor = receipt !== undefined;
      if (this.isDonor) this.toSimulator({ kind: 'donate', step: call });
    }
    if (this.hash?.step === call) uplink.repeatHash(this.hash);
    if (receipt) uplink.donated?.handleReceipt(receipt, now);
  }

  handleHash(hash: StepHash): void {
    if (hash.step === this.step) this.hash = hash;
  }

  /** Without a state it sends no bytes, which tells the relay to ask elsewhere. */
  handleState(step: number, state: Uint8Array = new Uint8Array(0)): void {
    if (this.isDonor && step === this.step) this.uplink.donate(step, cutIntoPieces(state));
  }

  private stop(): void {
    this.isDonor = false;
    this.uplink.donated = undefined;
  }
}
