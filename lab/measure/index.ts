export { replayOf } from './convergence.ts';
export type { Outcome } from './ledger.ts';
export { type AskedCell, measureCell } from './measure-cell.ts';
export { failedMatch, type MatchMeasurement, measureMatch } from './measure-match.ts';
export { simulatorTime } from './work-metrics.ts';
