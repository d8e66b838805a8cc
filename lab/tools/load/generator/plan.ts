import type { MatchRules, MatchSettings } from '../../../../engine/internal.ts';

/** Times are in ms from the start of the load. */
export interface Stage {
  readonly name: string;
  readonly matches: number;
  /** When its matches start to join. They are spread over `joinTime`. */
  readonly opensAt: number;
  readonly joinTime: number;
  /** What is measured. */
  readonly from: number;
  readonly to: number;
}

/** A command that each player sends on a fixed schedule, with arguments encoded beforehand. */
export interface RepeatedCommand {
  readonly type: number;
  /** From each command to the next, in ms. Both lists go round and round. */
  readonly gaps: readonly number[];
  readonly payloads: readonly (readonly number[])[];
}

/** All that a generator needs. It is plain JSON, and holds no game code. */
export interface LoadPlan {
  readonly stages: readonly Stage[];
  /** After this long a match ends and another takes its place. Null: it lasts as long as its place is filled. */
  readonly matchLength: number | null;
  readonly commands: readonly RepeatedCommand[];
  readonly settings: MatchSettings;
  readonly rules: MatchRules;
  /** By seat, in ms from each match's start. */
  readonly stays: readonly { readonly joinAt?: number; readonly leaveAt?: number }[];
  /** Of each match. */
  readonly spectators: number;
  /** Null if the relay only forwards. */
  readonly game: string | null;
  readonly simulate: 'never' | 'always' | number;
}

/** What one match saw of one slice since its last tally. A command belongs to the slice that it was due in. */
export interface SliceCounts {
  readonly slice: number;
  sent: number;
  late: number;
  dropped: number;
  lost: number;
  readonly errors: string[];
  readonly latencies: number[];
  readonly lags: number[];
  readonly joinTimes: number[];
}

/** One line of a generator's output. `origin` is the start of the load, in ms since 1970. */
export type GeneratorLine = { origin: number } | { tally: SliceCounts } | { finishedSlot: number };

/** Sets these lines apart from whatever else a generator prints. */
export const LINE_PREFIX = 'zerolag ';

/** How long a match may take to join, and at its end to settle its commands, in ms. */
export const PATIENCE = 10_000;

/** Each stage is measured in this many equal slices, from which the gate takes its interval. */
export const SLICES = 5;
/** How often a match hands in its tallies, in ms. */
export const REPORT_PERIOD = 2000;

export interface Span {
  readonly from: number;
  readonly to: number;
}

export function slicesOf(stages: readonly Stage[]): Span[] {
  return stages.flatMap(({ from, to }) => {
    const at = (index: number): number => from + ((to - from) * index) / SLICES;
    return Array.from({ length: SLICES }, (_, index) => ({ from: at(index), to: at(index + 1) }));
  });
}

export function slotCount(plan: Pick<LoadPlan, 'stages'>): number {
  return Math.max(...plan.stages.map((stage) => stage.matches));
}

export function endOf(plan: Pick<LoadPlan, 'stages'>): number {
  return plan.stages[plan.stages.length - 1].to;
}

/** A slot holds one match at a time, in every stage that has more matches than its number. These are its matches. */
export function turnsOf({ stages, matchLength }: Pick<LoadPlan, 'stages' | 'matchLength'>, slot: number): Span[] {
  const spans: { from: number; to: number }[] = [];
  for (const [index, { matches, opensAt, joinTime, to }] of stages.entries()) {
    const before = stages[index - 1]?.matches ?? 0;
    if (slot >= matches) continue;
    if (slot < before) spans[spans.length - 1].to = to;
    else spans.push({ from: opensAt + (joinTime * (slot - before)) / (matches - before), to });
  }
  if (matchLength === null) return spans;
  // First matches differ in length, so that they do not all end together.
  const first = matchLength * (0.5 + (slot + 1) / slotCount({ stages }));
  return spans.flatMap((span) => cut(span, first, matchLength));
}

function cut(span: Span, first: number, length: number): Span[] {
  const turns: Span[] = [];
  for (let from = span.from, to = from + first; from < span.to; from = to, to += length) {
    // A remainder too short to start a match in goes to the one before.
    if (span.to - to < length / 2) to = span.to;
    turns.push({ from, to });
  }
  return turns;
}
