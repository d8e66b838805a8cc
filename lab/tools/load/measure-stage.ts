import { type Cell, FIGURES, formatFigure, type Metrics, sampleCount, statisticsOf } from '../../../reports/index.ts';
import type { Slice } from './slice.ts';

const MIB = 2 ** 20;
const MOST_REASONS = 5;
/** A relay has one thread, so from this share of a core on it has little room left. */
export const BUSY = 0.85;

export function metricsOf(slice: Slice, matches: number): Metrics {
  const { sent, late, dropped, lost, elapsed, cpuTime, generatorCpuTime, packets } = slice.totals;
  const distributions = Object.entries(slice.histograms())
    .filter(([name, histogram]) => name !== 'joinTime' || sampleCount(histogram) > 0)
    .flatMap(([name, histogram]) =>
      Object.entries(statisticsOf(histogram)).map(([statistic, value]) => [`${name}.${statistic}`, value]),
    );
  const measured: Metrics = {
    ...Object.fromEntries(distributions),
    'load.matches': matches,
    'load.failedMatches': [...slice.errors.values()].reduce((sum, count) => sum + count, 0),
    'load.lostCommands': lost,
    'load.droppedCommands': dropped,
    'load.commandsPerSecond': (1000 * sent) / elapsed,
    'relay.timeouts': late,
    'relay.timeoutRate': late / sent,
    'relay.cpu': cpuTime / elapsed,
    'relay.memory': slice.residentBytes / MIB || null,
    'relay.heap': slice.heapBytes / MIB || null,
    'relay.packetsPerSecond': (1000 * packets) / elapsed,
    'generator.cpu': generatorCpuTime / elapsed,
  };
  const stored = (value: number | null = null): number | null =>
    value !== null && Number.isFinite(value) ? Number(value.toPrecision(6)) : null;
  return Object.fromEntries(Array.from(FIGURES.keys(), (name) => [name, stored(measured[name])]));
}

/** `stepLength` is in ms: a generator that is often a step late no longer sends what the plan says. */
export function judgeStage(
  slice: Slice,
  metrics: Metrics,
  stepLength: number,
): Pick<Cell, 'status' | 'reasons' | 'warnings'> {
  const { sent, lost } = slice.totals;
  const [lag, cpu] = [metrics['generator.lag.p95'] ?? 0, metrics['relay.cpu'] ?? 0];
  const failures = Array.from(slice.errors, ([error, count]) => `Failed matches (${count}): ${error}`);
  if (lost > 0) failures.unshift(`${lost} accepted commands never reached another player.`);
  if (sent === 0) failures.push('No command was sent.');
  const warnings = cpu >= BUSY ? [`The relay was at its limit: it used ${formatFigure(cpu, 'share')} of a core.`] : [];
  const limited =
    `The generator was the limit: it sent 5% of its commands ${formatFigure(lag, 'ms')} late or more, while the ` +
    `relay used ${formatFigure(cpu, 'share')} of a core. Use fewer matches, the Node generator, or another host.`;
  const reasons = [...failures.slice(0, MOST_REASONS), ...(lag > stepLength ? [limited] : [])];
  return { status: failures.length > 0 ? 'failed' : reasons.length > 0 ? 'invalid' : 'ok', reasons, warnings };
}
