import type { PlayerResult } from '../results/cell.ts';
import { formatFigure } from '../results/metrics.ts';

export const GUEST_COLUMNS = ['Guest', 'Score', 'CPU cost measured', 'Emulated', 'Ratio'];

/** A line for each player who was a real device. */
export function guestLines(players: readonly PlayerResult[]): string[][] {
  return players.flatMap(({ guest }, player) => {
    if (!guest) return [];
    const { score, measuredCpu, emulatedCpu } = guest;
    const ratio = measuredCpu && emulatedCpu ? formatFigure(emulatedCpu / measuredCpu, 'ratio') : '-';
    const costs = [measuredCpu, emulatedCpu].map((cost) => formatFigure(cost, 'ms/s'));
    return [[`Player ${player}`, formatFigure(score, 'count'), ...costs, ratio]];
  });
}
