import type { Stretch } from './script.ts';

/** In ms: a shorter sleep waits for more work, and less time than this for more to report. */
const LEAST = { sleep: 0.5, report: 20 };

/**
 * Makes a Worker's work take `slowdown` times as long, by sleeping after it. Work is timed from the first `pay` of a
 * task until the task and its microtasks are over.
 */
export class WorkerThrottle {
  private readonly now = performance.now.bind(performance);
  private readonly wait = Atomics.wait;
  // A page that is not isolated has no SharedArrayBuffer, but it has this.
  private readonly cell = new Int32Array(new WebAssembly.Memory({ initial: 1, maximum: 1, shared: true }).buffer);
  private readonly awaitTaskEnd: () => void;
  /** Null between tasks. */
  private since: number | null = null;
  private debt = 0;
  private unbooked = 0;
  private stretches: Stretch[] = [];
  private unreported = 0;

  constructor(
    private readonly slowdown: number,
    private readonly report: (stretches: readonly Stretch[]) => void,
  ) {
    const { port1, port2 } = new MessageChannel();
    this.awaitTaskEnd = port2.postMessage.bind(port2, null);
    port1.onmessage = () => {
      this.pay();
      this.since = null;
    };
  }

  /** Starts to time this task, or sleeps for what it has done so far. */
  readonly pay = (): void => {
    const now = this.now();
    if (this.since === null) this.awaitTaskEnd();
    const worked = now - (this.since ?? now);
    this.since = now;
    this.unbooked += worked;
    this.debt += worked * (this.slowdown - 1);
    if (this.debt < LEAST.sleep) return;
    this.book('worked', now - this.unbooked, this.unbooked);
    this.unbooked = 0;
    const asleep = this.now();
    const slept = this.resting(() => this.wait(this.cell, 0, 0, this.debt)).time;
    this.debt -= slept;
    this.book('slept', asleep, slept);
  };

  /** For a call that blocks, whose time is no work. */
  resting<T>(block: () => T): { result: T; time: number } {
    const from = this.now();
    const result = block();
    const time = this.now() - from;
    if (this.since !== null) this.since += time;
    return { result, time };
  }

  private book(kind: Stretch[0], from: number, length: number): void {
    this.stretches.push([kind, performance.timeOrigin + from, length]);
    this.unreported += length;
    if (this.unreported < LEAST.report) return;
    this.report(this.stretches);
    this.stretches = [];
    this.unreported = 0;
  }
}
