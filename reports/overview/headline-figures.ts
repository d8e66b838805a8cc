import type { Overview } from './overview.ts';
import { figureIn, isTrusted } from './row.ts';

const MATCHES = ['rollbackDepth.p95', 'wavesPerSecond', 'cancelRate', 'cpuMsPerSecond'];
/** What the lab can measure of any game, whatever its netcode. */
const STAND_INS = ['deliveryLatency.p95', 'link.rtt.p50', 'link.loss', 'frameTime.p95', 'bytesDownPerSecond'];
/** What is measured alike on ZeroLag and through the probe. CPU cost and bytes are not. */
const ALIKE = ['deliveryLatency.p95', 'inputLatency.p95', 'rollbackDepth.p95', 'rollbacksPerSecond'];
const LOAD = [
  'forwardLatency.p99',
  'relay.timeoutRate',
  'relay.cpu',
  'relay.memory',
  'relay.eventLoopLag.p99',
  'relay.matchesPerCore',
  'generator.lag.p95',
  'generator.cpu',
];

export function isMeasured({ rows }: Pick<Overview, 'rows'>, name: string): boolean {
  return rows.some((row) => figureIn(row, name) !== null);
}

/** Whether the run has games on ZeroLag, the only one whose verdicts on commands are known, beside others. */
export function mixesNetcodes({ run, rows }: Pick<Overview, 'run' | 'rows'>): boolean {
  const kinds = new Set(rows.filter(isTrusted).map((row) => figureIn(row, 'commands.onTime') === null));
  return run.kind === 'matches' && kinds.size > 1;
}

/** The figures shown for every cell. Without waves, or with under half of the usual ones, others take their places. */
export function headlineFigures(overview: Overview): string[] {
  if (overview.run.kind === 'load') return LOAD;
  if (mixesNetcodes(overview)) return ALIKE;
  const measured = (name: string): boolean => isMeasured(overview, name);
  if (measured('wavesPerSecond') && MATCHES.filter(measured).length >= MATCHES.length / 2) return MATCHES;
  const available = [...MATCHES, ...STAND_INS].filter(measured);
  return available.length > 0 ? available.slice(0, MATCHES.length) : MATCHES;
}
