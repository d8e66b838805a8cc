import { byGravity, isNotable } from '../overview/changes.ts';
import { figureText, type Row } from '../overview/row.ts';
import { effectText, intervalText } from '../overview/wording.ts';
import type { Change, Comparison } from '../results/index.ts';
import { missText } from '../verdicts/causes.ts';

/** What is wrong with one cell, in sentences. A failure fails the run; a gap leaves it without a verdict. */
export interface Findings {
  readonly failures: string[];
  readonly gaps: string[];
}

function changeText(change: Change): string {
  const { metric, verdict, baseline, current } = change;
  const values = `${figureText(metric, baseline)} → ${figureText(metric, current)}`;
  return `${metric} is ${verdict}: ${values}, ${effectText(change)}; interval: ${intervalText(change)}`;
}

/** Returns what gives each row's findings. The conditions of `playable` fail no run, and are no part of them. */
export function findingsReader(comparison: Comparison | undefined): (row: Row) => Findings {
  const compared = new Map(comparison?.cells.map(({ id, changes }) => [id, changes]));
  const unpaired = new Map(comparison?.unpaired.map(({ id, reason }) => [id, reason]));
  return (row) => {
    const status = `${row.status}: ${row.reasons.join(' ')}`;
    const misses = row.misses.filter(({ player }) => player === null);
    const changes = compared.get(row.id)?.filter(isNotable).sort(byGravity) ?? [];
    return {
      failures: [
        ...(row.status === 'desync' ? [status] : []),
        ...misses.filter(({ value }) => value !== null).map(missText),
        ...changes.filter(({ verdict }) => verdict === 'worse').map(changeText),
      ],
      gaps: [
        ...(row.status === 'invalid' || row.status === 'failed' ? [status] : []),
        ...misses.filter(({ value }) => value === null).map(missText),
        ...changes.filter(({ verdict }) => verdict === 'inconclusive').map(changeText),
        ...[unpaired.get(row.id) ?? []].flat(),
      ],
    };
  };
}
