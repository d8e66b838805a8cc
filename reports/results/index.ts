export {
  type Cell,
  type CellSettings,
  type Condition,
  type Conditions,
  cellSchema,
  type Desync,
  type DirectionResult,
  type GuestResult,
  type Interval,
  type Intervals,
  type MatchResult,
  type Metrics,
  type Params,
  type PlayerResult,
  type Status,
} from './cell.ts';
export type { CellComparison, Change, ChangeVerdict, Comparison, Unpaired } from './comparison.ts';
export {
  type CellDetail,
  cellDetailSchema,
  type Histograms,
  type Moment,
  type Standstill,
  type Timeline,
} from './detail.ts';
export { type Histogram, histogramOf, mergeHistograms, percentile, sampleCount, statisticsOf } from './histogram.ts';
export {
  type DistributionName,
  FIGURES,
  type Figure,
  figureNamed,
  formatFigure,
  GAME_METRIC,
  METRICS,
  type MetricDefinition,
  type ScalarName,
  STATISTICS,
  type Statistic,
  type Unit,
} from './metrics.ts';
export { isOnZeroLag } from './netcode.ts';
export { cellLabel, seatOf } from './places.ts';
export type { BadMatch, PopulationResult, SegmentResult, Share } from './population.ts';
export {
  type Host,
  RESULTS_FORMAT,
  type Results,
  resultsSchema,
  type ThresholdOutcome,
} from './results.ts';
export { reproduceCommand, shellLine } from './shell-line.ts';
export type { Drift, Trend, TrendCell, TrendPoint, TrendRun } from './trend.ts';
export type { Estimate, Judgement, Settings, Trial, Tuning } from './tuning.ts';
