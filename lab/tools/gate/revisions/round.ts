// A process of its own for each half of a round: the compiler's luck differs between processes, and must count as noise.
import { pathToFileURL } from 'node:url';
import { median } from 'd3-array';
import { getOneMessage, sendMessage } from 'execa';
import type { GameModule } from '../../../../engine/internal.ts';
import type { Contestant } from './contestant.ts';
import { costsBy, type PhaseCosts } from './phases.ts';
import type { Recording } from './workload.ts';

export interface RoundOrder {
  /** The two bundles, in the order in which to load them. */
  readonly bundles: readonly [string, string];
  /** `contestant.ts`, bundled with the engine. */
  readonly harness: string;
  readonly recording: Recording;
}

export interface RoundResult {
  /** For each bundle, the CPU time per step of play, in µs. */
  readonly costs: readonly [PhaseCosts, PhaseCosts];
  /** Both ended in the same state. */
  readonly alike: boolean;
}

type Contestants = readonly [Contestant, Contestant];

/** In µs of CPU time. A slice is short, so that whatever slows the machine slows both alike. */
const TIMES = { warmUp: 250_000, measured: 250_000, slice: 1000 };

function total({ spent }: Contestant): number {
  return spent.step + spent.copy + spent.hash + spent.view;
}

/** Plays the recording once on both, turn about, or until `limit` µs are spent. Returns the time spent. */
function pass([a, b]: Contestants, slice: number, turn: number, limit = Infinity): number {
  a.restart();
  b.restart();
  for (let next = turn; !a.isOver && !b.isOver && total(a) + total(b) < limit; next++) {
    // The second to play finds the caches in another state, so that place alternates.
    for (const contestant of next % 2 === 0 ? [a, b] : [b, a]) contestant.playSlice(slice);
  }
  return total(a) + total(b);
}

/** Returns how many steps make a slice. */
function warmUp(contestants: Contestants): number {
  let slice = 4;
  for (let left = TIMES.warmUp, turn = 0; left > 0; turn++) {
    const spent = pass(contestants, slice, turn, left);
    left -= spent;
    const { step } = contestants[0];
    slice = Math.ceil(Math.min(step / 8, (2 * TIMES.slice * step) / spent));
  }
  return slice;
}

function measure(contestants: Contestants, slice: number): RoundResult['costs'] {
  const passes: PhaseCosts[][] = [];
  for (let left = TIMES.measured; left > 0; ) {
    left -= pass(contestants, slice, passes.length);
    passes.push(contestants.map(({ spent, step }) => costsBy((phase) => spent[phase] / step)));
  }
  // The difference is taken within each pass, where both met the same machine.
  const middle = costsBy((phase) => median(passes, ([a, b]) => (a[phase] + b[phase]) / 2) ?? 0);
  const half = costsBy((phase) => median(passes, ([a, b]) => (b[phase] - a[phase]) / 2) ?? 0);
  return [costsBy((phase) => middle[phase] - half[phase]), costsBy((phase) => middle[phase] + half[phase])];
}

const { bundles, harness, recording } = (await getOneMessage()) as unknown as RoundOrder;

/** Each side gets its own copy of the engine: what V8 learns from one must not shape the other's code. */
async function enter(side: 0 | 1): Promise<Contestant> {
  const own: { Contestant: typeof Contestant } = await import(`${pathToFileURL(harness).href}?side=${side}`);
  const module: GameModule = (await import(pathToFileURL(bundles[side]).href)).default;
  await module.game.init?.();
  return new own.Contestant(module.game, recording);
}

async function play(): Promise<RoundResult> {
  const contestants: Contestants = [await enter(0), await enter(1)];
  const costs = measure(contestants, warmUp(contestants));
  return { costs, alike: contestants[0].hash === contestants[1].hash };
}

// The answer is a result, or what a game threw: an uncaught error would print a whole minified bundle.
await sendMessage(await play().catch(String));
