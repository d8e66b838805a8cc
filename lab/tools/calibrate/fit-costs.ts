import { sum } from 'd3-array';
import type { ClientEvent, MeasuredCosts, Span } from '../../../clients/internal.ts';
import { simulatorTime } from '../../measure/index.ts';
import { REFERENCE_SCORE } from '../../plan/devices/index.ts';

/** What players did in the measured time of a match: counts, and the ms that they would take on the reference desktop. */
export interface Workload {
  readonly counts: Record<'steps' | 'rewinds' | 'waves' | 'hashes' | 'frames' | 'packets', number>;
  readonly times: Record<'step' | 'copy' | 'hash' | 'view' | 'network', number>;
}

/** `packets` and `hashes` are those of the measured time, which events do not tell. */
export function workloadOf(
  { from, to }: Span,
  events: readonly ClientEvent[],
  known: { packets: number; hashes: number },
): Workload {
  const within = events.filter((event) =>
    'at' in event ? event.at >= from && event.at < to : event.from >= from && event.to <= to,
  );
  const count = (kind: ClientEvent['kind']): number => within.filter((event) => event.kind === kind).length;
  const simulator = simulatorTime(within.filter((event) => event.kind === 'simulatorWindow'));
  const { steps = 0, step = 0, copy = 0, hash = 0, hostScore = Number.NaN } = simulator ?? {};
  const session = within.filter((event) => event.kind === 'sessionWindow');
  const scale = hostScore / REFERENCE_SCORE;
  return {
    counts: {
      steps,
      rewinds: count('rewind'),
      waves: count('wave'),
      frames: count('frame'),
      ...known,
    },
    times: {
      step: scale * step,
      copy: scale * copy,
      hash: scale * hash,
      view: scale * sum(session, ({ work }) => work?.view),
      network: scale * sum(session, ({ work }) => work?.network),
    },
  };
}

export const rounded = (cost: number): number => Number(cost.toPrecision(3));

type Row = readonly [units: number, waves: number, time: number];

/** Noise in the waves' cost can make a light game's units look free. They get at least this share of the time. */
const LEAST_SHARE = 0.1;

/** Least squares for time = unit × units + wave × waves, with neither below 0. */
function fit(rows: readonly Row[]): { unit: number; wave: number } {
  const dot = (a: 0 | 1 | 2, b: 0 | 1 | 2): number => sum(rows, (row) => row[a] * row[b]);
  const determinant = dot(0, 0) * dot(1, 1) - dot(0, 1) ** 2;
  const unit = (dot(0, 2) * dot(1, 1) - dot(1, 2) * dot(0, 1)) / determinant;
  const wave = (dot(1, 2) * dot(0, 0) - dot(0, 2) * dot(0, 1)) / determinant;
  // With no rollbacks, steps and waves come one for one and cannot be told apart.
  const isDistinct = determinant > 0.01 * dot(0, 0) * dot(1, 1);
  if (!isDistinct || wave < 0) return { unit: dot(0, 2) / dot(0, 0), wave: 0 };
  const least = (LEAST_SHARE * dot(0, 2)) / dot(0, 0);
  return unit < least ? { unit: least, wave: (dot(1, 2) - least * dot(0, 1)) / dot(1, 1) } : { unit, wave };
}

/**
 * The cost of each unit of work. A wave begins on cold caches and ends in a copy for the view, so it has
 * a cost of its own; workloads with shallow and with deep rollbacks tell that from the cost of its steps.
 */
export function fitCosts(workloads: readonly Workload[]): MeasuredCosts {
  const step = fit(workloads.map(({ counts, times }) => [counts.steps, counts.waves, times.step]));
  const copy = fit(workloads.map(({ counts, times }) => [counts.steps + counts.rewinds, counts.waves, times.copy]));
  const each = (time: keyof Workload['times'], count: keyof Workload['counts']): number =>
    sum(workloads, ({ times }) => times[time]) /
    Math.max(
      1,
      sum(workloads, ({ counts }) => counts[count]),
    );
  return {
    step: rounded(step.unit),
    copy: rounded(copy.unit),
    hash: rounded(each('hash', 'hashes')),
    wave: rounded(step.wave + copy.wave),
    view: rounded(each('view', 'frames')),
    network: rounded(each('network', 'packets')),
  };
}
