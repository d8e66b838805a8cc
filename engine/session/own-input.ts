import type { MatchRules } from '../rules.ts';

/** The input that a player holds, and whether the match has been told. */
export class OwnInput {
  readonly type: number;
  private held: Uint8Array;
  /** Unknown after a reload or a return, when the match may hold anything. */
  private told: Uint8Array | undefined;

  constructor({ type, restingBytes }: NonNullable<MatchRules['input']>) {
    this.type = type;
    this.held = new Uint8Array(restingBytes);
    this.told = this.held;
  }

  /** What is held, if the match does not know it yet. */
  get untold(): Uint8Array | undefined {
    const { held, told } = this;
    return told?.length === held.length && told.every((byte, index) => byte === held[index]) ? undefined : held;
  }

  hold(payload: Uint8Array): void {
    this.held = payload;
  }

  markTold(): void {
    this.told = this.held;
  }

  tellAgain(): void {
    this.told = undefined;
  }
}
