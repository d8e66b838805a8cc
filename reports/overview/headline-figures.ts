import type { Overview } from './overview.ts';
import { figureIn } from './row.ts';

const MATCHES = ['rollbackDepth.p95', 'wavesPerSecond', 'cancelRate', 'cpuMsPerSecond'];
/** What the lab can measure of any game, whatever its netcode. */
const STAND_INS = ['deliveryLatency.p95', 'link.rtt.p50', 'link.loss', 'frameTime.p95', 'bytesDownPerSecond'];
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

/** The figures shown for every cell. Without waves, or with under half of the usual ones, others take their places. */
export function headlineFigures(overview: Overview): string[] {
  if (overview.run.kind === 'load') return LOAD;
  const measured = (name: string): boolean => isMeasured(overview, name);
  if (measured('wavesPerSecond') && MATCHES.filter(measured).length >= MATCHES.length / 2) return MATCHES;
  const available = [...MATCHES, ...STAND_INS].filter(measured);
  return available.length > 0 ? available.slice(0, MATCHES.length) : MATCHES;
}
