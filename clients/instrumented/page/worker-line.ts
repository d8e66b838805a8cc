import type { ToSimulator } from '../../../engine/internal.ts';
import { firstWordOf, transferablesOf } from '../../browser/worker.ts';
import type { ClientEvent } from '../events.ts';
import type { FromLabSimulator } from '../lab-simulator.ts';
import type { PlayerPlan } from '../player-plan.ts';
import type { FromWorker, ToWorker } from './messages.ts';

type LastWord = Extract<FromWorker, { kind: 'finished' }>;

export interface WorkerListener {
  onOutputs(outputs: FromLabSimulator[]): void;
  onEvents(events: ClientEvent[]): void;
  onCrash(reason: string): void;
}

/** A Worker that has not answered in this many ms is stuck in the game's code. */
const FINISH_LIMIT = 2000;
/** Less than the lab gives a page to load, so that the Worker is named as the cause. */
const START_LIMIT = 25_000;
const { timeOrigin } = performance;

/** The page's end of the lab's Worker. */
export class WorkerLine {
  /** Resolves once the Worker has run its script or has failed to, to whether it runs. */
  readonly running: Promise<boolean>;
  /** As the Worker last gauged it. */
  hostScore: number | undefined;
  private readonly worker = new Worker('worker.js', { type: 'module' });
  /** A page on another machine has no secure context, and so no shared memory. */
  private readonly posted = self.crossOriginIsolated ? new Int32Array(new SharedArrayBuffer(4)) : undefined;
  private inputs: ToSimulator[] = [];
  private markFinished: ((last: LastWord) => void) | undefined;

  constructor(plan: PlayerPlan, listener: WorkerListener) {
    this.worker.onmessage = ({ data }: MessageEvent<FromWorker>): void => {
      if (Array.isArray(data)) listener.onOutputs(data);
      else if (data.kind === 'events') {
        this.hostScore = data.hostScore;
        listener.onEvents(JSON.parse(data.text));
      } else if (data.kind === 'crashed') listener.onCrash(data.reason);
      else if (data.kind === 'finished') this.markFinished?.(data);
      else this.worker.postMessage({ kind: 'plan', plan, posted: this.posted } satisfies ToWorker);
    };
    this.running = new Promise((resolve) => {
      const onFailed = ({ message }: Error): void => {
        listener.onCrash(message);
        resolve(false);
      };
      firstWordOf(this.worker, START_LIMIT, () => resolve(true), onFailed);
    });
  }

  /** Holds an input until `flush`. */
  add(input: ToSimulator): void {
    this.inputs.push(input);
  }

  flush(now: number): void {
    if (this.inputs.length === 0) return;
    this.post({ kind: 'inputs', inputs: this.inputs, sentAt: timeOrigin + now });
    this.inputs = [];
  }

  start(origin: number): void {
    this.post({ kind: 'start', origin });
  }

  /** Resolves after the Worker's last events, or to null if it does not answer. */
  finish(): Promise<LastWord | null> {
    this.post({ kind: 'finish' });
    return new Promise((resolve) => {
      this.markFinished = resolve;
      setTimeout(() => resolve(null), FINISH_LIMIT);
    });
  }

  private post(message: ToWorker): void {
    this.worker.postMessage(message, message.kind === 'inputs' ? transferablesOf(message.inputs) : []);
    if (this.posted) Atomics.add(this.posted, 0, 1);
  }
}
