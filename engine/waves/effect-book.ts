import type { Effect } from './messages.ts';

interface Emitted {
  readonly key: string;
  readonly detail: unknown;
  readonly step: number;
}

/** Sees to it that each effect is predicted once, and then either confirmed or revoked once. */
export class EffectBook {
  /** What each step emitted the last time it ran. */
  private readonly byStep = new Map<number, Emitted[]>();
  /** Predicted and not settled, each as it was last emitted. */
  private readonly open = new Map<string, Emitted>();
  private readonly unannounced: Emitted[] = [];
  private hushedBefore = 0;

  constructor(private readonly announce: (effect: Effect) => void) {}

  /** What earlier steps emit from now on is in the past, and is not announced. */
  hush(step: number): void {
    this.hushedBefore = Math.max(this.hushedBefore, step);
  }

  /** The earlier steps will not be run or confirmed. */
  skipTo(step: number): void {
    for (const skipped of this.byStep.keys()) if (skipped < step) this.byStep.delete(skipped);
  }

  beginStep(step: number): void {
    if (this.byStep.size > 0) this.byStep.delete(step);
  }

  emit(step: number, key: string, detail: unknown): void {
    if (step < this.hushedBefore && !this.open.has(key)) return;
    const emitted = { key, detail, step };
    const others = this.byStep.get(step);
    if (others?.some((other) => other.key === key)) return;
    if (others) others.push(emitted);
    else this.byStep.set(step, [emitted]);
    if (!this.open.has(key)) this.unannounced.push(emitted);
    this.open.set(key, emitted);
  }

  /** The step is final. */
  confirm(step: number): void {
    const emitted = this.byStep.get(step);
    if (!emitted) return;
    this.byStep.delete(step);
    this.announcePredicted();
    for (const effect of emitted) if (this.open.delete(effect.key)) this.announce({ ...effect, fate: 'confirmed' });
  }

  /**
   * A wave has arrived, and steps below `finalStep` cannot change. An effect is revoked only then: an earlier
   * wave that lacks it may be as wrong as the one that predicted it.
   */
  settle(finalStep: number): void {
    if (this.open.size === 0) return;
    this.announcePredicted();
    for (const effect of this.open.values()) {
      if (effect.step >= finalStep) continue;
      this.open.delete(effect.key);
      this.announce({ ...effect, fate: 'revoked' });
    }
  }

  private announcePredicted(): void {
    if (this.unannounced.length === 0) return;
    for (const effect of this.unannounced) this.announce({ ...effect, fate: 'predicted' });
    this.unannounced.length = 0;
  }
}
