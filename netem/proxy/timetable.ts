import { Worker } from 'node:worker_threads';
import TinyQueue from 'tinyqueue';
import { clock } from './clock.ts';

interface Entry {
  due: number;
  order: number;
  run(): void;
}

/** Runs tasks at their time, to about a tenth of a millisecond and never early. Equal times keep their order. */
export class Timetable {
  /** Settles once the alarm's thread has measured its timer. Add no task before then. */
  readonly ready: Promise<void>;
  private readonly entries = new TinyQueue<Entry>([], (a, b) => a.due - b.due || a.order - b.order);
  private readonly deadline = new BigInt64Array(new SharedArrayBuffer(8));
  private added = 0;

  /** The alarm's thread ends with the thread that made it. */
  constructor() {
    const alarm = new Worker(new URL('alarm-thread.js', import.meta.url), { workerData: this.deadline });
    alarm.on('message', () => this.runDue());
    this.ready = new Promise((resolve) => alarm.once('message', () => resolve()));
  }

  at(due: number, run: () => void): void {
    const entry = { due, order: this.added++, run };
    this.entries.push(entry);
    if (this.entries.peek() === entry) this.runDue();
  }

  private runDue(): void {
    for (let next = this.entries.peek(); next; next = this.entries.peek()) {
      if (next.due > clock()) {
        Atomics.store(this.deadline, 0, BigInt(Math.ceil(next.due * 1000)));
        Atomics.notify(this.deadline, 0);
        return;
      }
      this.entries.pop();
      next.run();
    }
  }
}
