import { execa } from 'execa';
import type { ChangeVerdict } from '../../../../reports/index.ts';
import { worstVerdict } from '../../../compare/estimate.ts';
import { InputError } from '../../../exit.ts';
import { packagePath } from '../../../package-root.ts';
import { type CostChange, inBothOrders, judgeRounds, LOOKS, type Round } from './judge-rounds.ts';
import type { RoundOrder, RoundResult } from './round.ts';
import type { Recording } from './workload.ts';

/** A workload, ready to be played by two bundles. */
export interface Heat {
  readonly label: string;
  readonly base: string;
  readonly current: string;
  readonly harness: string;
  readonly recording: Recording;
  readonly notes: readonly string[];
}

export interface WorkloadComparison {
  readonly label: string;
  readonly verdict: ChangeVerdict;
  readonly rounds: number;
  readonly changes: readonly CostChange[];
  readonly notes: readonly string[];
}

export interface RaceRules {
  readonly tolerance: number;
  /** Fires when the time budget is spent, or the user gives up. */
  readonly signal: AbortSignal;
}

type PlayedRound = Round & Pick<RoundResult, 'alike'>;

const UNLIKE = 'The revisions end these commands in different states, so they did not do quite the same work.';

const V8_FLAGS = [
  // On one thread, the process's CPU time is the game's, its garbage collection included.
  '--single-threaded',
  // Else the two sides would share the accessors that are generated from one source, and what V8 learns of them.
  '--no-compilation-cache',
];

/** Null if it was cut short. */
async function playHalf(heat: Heat, swapped: boolean, signal: AbortSignal): Promise<PlayedRound | null> {
  const { base, current, harness, recording } = heat;
  const order: RoundOrder = { bundles: swapped ? [current, base] : [base, current], harness, recording };
  const child = await execa(process.execPath, [...V8_FLAGS, packagePath('dist/lab/tools/gate/revisions/round.js')], {
    ipcInput: order,
    cancelSignal: signal,
    reject: false,
  });
  if (signal.aborted) return null;
  if (child.failed) throw new Error(`A revision crashed on the commands of ${heat.label}:\n${child.stderr}`);
  if (typeof child.ipcOutput[0] === 'string')
    throw new InputError(`One of the revisions cannot play the commands of ${heat.label}: ${child.ipcOutput[0]}`);
  const result = child.ipcOutput[0] as unknown as RoundResult;
  const [first, second] = result.costs;
  return { alike: result.alike, base: swapped ? second : first, current: swapped ? first : second };
}

async function playRound(heat: Heat, signal: AbortSignal): Promise<PlayedRound | null> {
  const one = await playHalf(heat, false, signal);
  const other = one && (await playHalf(heat, true, signal));
  return one && other && { ...inBothOrders(one, other), alike: one.alike && other.alike };
}

/** Plays rounds of each undecided workload in turn, until all are decided, one is worse, or the signal fires. */
export async function race(heats: readonly Heat[], { tolerance, signal }: RaceRules): Promise<WorkloadComparison[]> {
  const entries = heats.map((heat) => ({ heat, rounds: [] as PlayedRound[] }));
  const judge = ({ heat, rounds }: (typeof entries)[number]): WorkloadComparison => {
    const changes = judgeRounds(rounds, tolerance, heats.length);
    const verdict = rounds.length < LOOKS[0] ? 'inconclusive' : worstVerdict(changes.map((change) => change.verdict));
    const notes = rounds.every(({ alike }) => alike) ? heat.notes : [...heat.notes, UNLIKE];
    return { label: heat.label, verdict, rounds: rounds.length, changes, notes };
  };
  let undecided = entries;
  for (let count = 1; undecided.length > 0; count++) {
    for (const { heat, rounds } of undecided) {
      const round = await playRound(heat, signal);
      if (!round) return entries.map(judge);
      rounds.push(round);
    }
    if (!LOOKS.includes(count)) continue;
    if (undecided.some((entry) => judge(entry).verdict === 'worse')) break;
    undecided = undecided.filter((entry) => judge(entry).verdict === 'inconclusive');
  }
  return entries.map(judge);
}
