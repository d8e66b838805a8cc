import { canonicalRun, decodeReplay, type Game, lastStepOf } from '../../engine/internal.ts';

/** A replay's states, as one JavaScript engine computes them. Arguments and results are JSON, to cross into a page. */
export function traceOf(game: Game, replayBytes: readonly number[], upTo: number | null): Trace {
  const replay = decodeReplay(Uint8Array.from(replayBytes));
  const run = canonicalRun(game, replay);
  const hashes = [run.hash()];
  for (const last = upTo ?? lastStepOf(replay); run.step < last && !run.isOver; hashes.push(run.hash())) run.advance();
  run.model.release();
  return { hashes, state: Array.from(run.model.snapshots.toBytes(run.model.snapshot())) };
}

export interface Trace {
  /** Of each state, from state 0. */
  readonly hashes: readonly number[];
  /** The last state, serialised. */
  readonly state: readonly number[];
}
