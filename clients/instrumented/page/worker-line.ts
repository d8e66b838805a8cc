import type { ToSimulator } from '../../../engine/internal.ts';
import { transferablesOf } from '../../browser/simulator-port.ts';
import type { ClientEvent } from '../events.ts';
import type { FromLabSimulator } from '../lab-simulator.ts';
import type { PlayerPlan } from '../player-plan.ts';
import type { FromWorker, Lateness, ToWorker } from './messages.ts';

export interface WorkerListener {
  onOutputs(outputs: FromLabSimulator[]): void;
  onEvents(events: ClientEvent[]): void;
  onCrash(reason: string): void;
}

/** A Worker that has not answered in this many ms is stuck in the game's code. */
const FINISH_LIMIT = 2000;
const { timeOrigin } = performance;

/** The page's end of the lab's Worker. */
export class WorkerLine {
  /** Settles once the Worker has run its script, or has crashed in it. */
  readonly running: Promise<void>;
  /** As the Worker last gauged it. */
  hostScore: number | undefined;
  private readonly worker = new Worker('worker.js', { type: 'module' });
  private readonly posted = new Int32Array(new SharedArrayBuffer(4));
  private inputs: ToSimulator[] = [];
  private markFinished: ((lateness: Lateness) => void) | undefined;

  constructor(plan: PlayerPlan, listener: WorkerListener) {
    this.running = new Promise((resolve) => {
      this.worker.onerror = ({ message }): void => {
        listener.onCrash(`its Worker failed: ${message ?? 'the script did not load'}`);
        resolve();
      };
      this.worker.onmessage = ({ data }: MessageEvent<FromWorker>): void => {
        if (Array.isArray(data)) listener.onOutputs(data);
        else if (data.kind === 'events') {
          this.hostScore = data.hostScore;
          listener.onEvents(JSON.parse(data.text));
        } else if (data.kind === 'crashed') listener.onCrash(data.reason);
        else if (data.kind === 'finished') this.markFinished?.(data.lateness);
        else resolve();
      };
    });
    this.worker.postMessage({ kind: 'plan', plan, posted: this.posted } satisfies ToWorker);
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
  finish(): Promise<Lateness | null> {
    this.post({ kind: 'finish' });
    return new Promise((resolve) => {
      this.markFinished = resolve;
      setTimeout(() => resolve(null), FINISH_LIMIT);
    });
  }

  private post(message: ToWorker): void {
    this.worker.postMessage(message, message.kind === 'inputs' ? transferablesOf(message.inputs) : []);
    Atomics.add(this.posted, 0, 1);
  }
}
