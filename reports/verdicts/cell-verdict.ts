import type { Cell, Results, Status, ThresholdOutcome } from '../results/index.ts';
import { type Cause, causesOf } from './causes.ts';
import { judgePlayers, type Miss, playabilityOf } from './playable.ts';

/**
 * Only a valid cell can be playable or not. `mixed`: of a population's matches, some are. `unjudged`: a figure that its
 * conditions or thresholds need was not measured.
 */
export type Standing = 'playable' | 'mixed' | 'unplayable' | 'unjudged' | Exclude<Status, 'ok'>;

/** Worst first. */
export const STANDINGS: readonly Standing[] = [
  'desync',
  'unplayable',
  'failed',
  'invalid',
  'mixed',
  'unjudged',
  'playable',
];

/** What a cell is called, and why. */
export interface CellVerdict {
  readonly standing: Standing;
  /** The players' misses of `playable`, then the cell's misses of thresholds. */
  readonly misses: readonly Miss[];
  /** The most telling first. Only an unplayable cell has any. */
  readonly causes: readonly Cause[];
  /** No throttle makes a host faster, so a device that is faster than the host was not delivered. */
  readonly hostWasSlower: boolean;
}

/** It is warned of before a match or from within one, and every release has used these words for both. */
export function hostWasSlower({ warnings }: Pick<Cell, 'warnings'>): boolean {
  return warnings.some((warning) => warning.includes('slower than the device'));
}

/** A threshold's `where` gives an axis one value, or a list of them. */
function covers({ where }: ThresholdOutcome, { params }: Cell): boolean {
  return Object.entries(where).every(([axis, wanted]) =>
    [wanted, ...(Array.isArray(wanted) ? wanted : [])].some(
      (value) => JSON.stringify(value) === JSON.stringify(params[axis]),
    ),
  );
}

/** A seat of a population holds another player in each match, so only its matches can be judged. */
function byShare(cell: Cell, misses: readonly Miss[]): Pick<CellVerdict, 'standing' | 'misses'> {
  const rate = cell.metrics.playableRate ?? null;
  if (rate === null) return { standing: 'unjudged', misses };
  return rate === 1 ? playabilityOf(misses) : { standing: rate === 0 ? 'unplayable' : 'mixed', misses };
}

/** Returns what judges each cell of a run. A cell is playable if each of its players is, and it breaks no threshold. */
export function cellJudge({ kind, thresholds }: Pick<Results, 'kind' | 'thresholds'>): (cell: Cell) => CellVerdict {
  const missedThresholds = new Map<string, Miss[]>();
  for (const { expect, metric, misses } of thresholds) {
    for (const { cell, value } of misses) {
      const miss = { expect, metric, value, isBroken: value !== null, player: null };
      missedThresholds.set(cell, [...(missedThresholds.get(cell) ?? []), miss]);
    }
  }
  return (cell) => {
    const missed = missedThresholds.get(cell.id) ?? [];
    const facts = { causes: [], hostWasSlower: hostWasSlower(cell) };
    if (cell.status !== 'ok')
      return { ...facts, standing: cell.status, misses: missed.filter((miss) => miss.isBroken) };
    if (kind === 'load') {
      const isBounded = missed.length > 0 || thresholds.some((threshold) => covers(threshold, cell));
      return { ...facts, ...(isBounded ? playabilityOf(missed) : { standing: 'unjudged', misses: [] }) };
    }
    if (cell.population) return { ...facts, ...byShare(cell, missed) };
    const players = cell.players.map(({ metrics }) => metrics);
    const { standing, misses } = playabilityOf([...judgePlayers(players, cell.playable).misses, ...missed]);
    return { ...facts, standing, misses, causes: standing === 'unplayable' ? causesOf(cell, misses) : [] };
  };
}
