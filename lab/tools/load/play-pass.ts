import { setTimeout as sleep } from 'node:timers/promises';
import pidusage from 'pidusage';
import { type LoadPlan, REPORT_PERIOD, SLICES, type Span, type Stage, slicesOf } from './generator/plan.ts';
import type { Load } from './read-load.ts';
import { type Reading, Slice } from './slice.ts';
import { startGenerator } from './start-generator.ts';
import type { Target } from './target.ts';

/** The longest time between two readings of the relay, in ms. */
const READING_PERIOD = 1000;

export interface PassRecord {
  /** The slices of each stage that was measured to its end. */
  readonly stages: readonly (readonly Slice[])[];
  /** Why the others were not; null if all were, or the run was interrupted. */
  readonly failure: string | null;
}

export interface PassOptions {
  readonly signal: AbortSignal;
  /** Called as each stage's measured time begins. */
  onStage?(stage: Stage, index: number): void;
}

/** Runs the generator through all stages, and reads the relay meanwhile. */
export async function playPass(
  load: Pick<Load, 'generator' | 'transport'>,
  plan: LoadPlan,
  target: Target,
  { signal, onStage }: PassOptions,
): Promise<PassRecord> {
  const spans = slicesOf(plan.stages);
  const slices = spans.map(() => new Slice());
  const stop = new AbortController();
  const stopped = AbortSignal.any([signal, stop.signal]);
  let origin: number | undefined;
  let failure: string | null = null;
  let reading: Promise<void> | undefined;

  const readAll = async (start: number): Promise<void> => {
    const meter = new Meter(target, generator.pid, start, stopped);
    for (const [index, span] of spans.entries()) {
      if (index % SLICES === 0) {
        await meter.skipTo(span.from);
        onStage?.(plan.stages[index / SLICES], index / SLICES);
      }
      await meter.measure(span, slices[index]);
    }
  };
  const generator = await startGenerator(load, plan, target, stopped, (line) => {
    if ('tally' in line) slices[line.tally.slice].addTally(line.tally);
    if (!('origin' in line)) return;
    origin = line.origin;
    reading = readAll(origin).catch((error) => {
      if (!stopped.aborted) failure = `The relay stopped answering: ${error.message}`;
      stop.abort();
    });
  });
  const generatorFailure = await generator.ended;
  if (generatorFailure !== null) stop.abort();
  const stoppedAt = Date.now() - (origin ?? Date.now());
  await reading;
  const isWhole = generatorFailure === null && !stopped.aborted;
  const measured = plan.stages.filter(({ to }) => isWhole || to + REPORT_PERIOD < stoppedAt);
  return {
    stages: measured.map((_, index) => slices.slice(index * SLICES, (index + 1) * SLICES)),
    failure: signal.aborted ? null : (failure ?? generatorFailure),
  };
}

class Meter {
  private last: Reading | undefined;

  constructor(
    private readonly target: Target,
    private readonly generatorPid: number,
    private readonly origin: number,
    private readonly signal: AbortSignal,
  ) {}

  async skipTo(time: number): Promise<void> {
    this.last = await this.readAt(time);
  }

  async measure({ from, to }: Span, slice: Slice): Promise<void> {
    const readings = Math.ceil((to - from) / READING_PERIOD);
    for (let count = 1; count <= readings; count++) {
      const reading = await this.readAt(from + ((to - from) * count) / readings);
      if (this.last) slice.addInterval(this.last, reading);
      this.last = reading;
    }
  }

  private async readAt(time: number): Promise<Reading> {
    await sleep(Math.max(0, this.origin + time - Date.now()), undefined, { signal: this.signal });
    const [relay, usage] = await Promise.all([
      this.target.control.stats({ lagSince: this.last?.relay.lagCursor }),
      // The generator may be gone by the last reading.
      pidusage(this.generatorPid).catch(() => null),
    ]);
    return { relay, generatorCpuTime: usage?.ctime ?? null };
  }
}
