import { Counter, Gauge, Histogram, Registry } from 'prom-client';
import { isAuthorised } from './control/access.ts';
import type { Counters } from './counters.ts';
import type { Address, RelayOptions } from './options.ts';
import { type Listener, listenHttp } from './transports/http-port.ts';
import type { RelayStats, Vitals } from './vitals.ts';

type Series = readonly [name: string, help: string, label: string, values: Partial<Record<string, number>>];

const LAG_BUCKETS = [0.001, 0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1];

/** Serves `/metrics`, under the control token if there is one. */
export function listenMetrics(
  address: Address,
  { tls, controlToken }: RelayOptions,
  counters: Counters,
  vitals: Vitals,
): Promise<Listener> {
  const help = 'How late a timer of 20 ms ran';
  const lag = new Histogram({ name: 'zerolag_event_loop_lag_seconds', help, buckets: LAG_BUCKETS, registers: [] });
  let lagSince = 0;
  return listenHttp(address, tls, async (request, response) => {
    if (!isAuthorised(request.headers.authorization, controlToken)) return void response.writeHead(401).end();
    if (request.url?.split('?')[0] !== '/metrics') return void response.writeHead(404).end();
    const stats = vitals.read({ lagSince });
    lagSince = stats.lagCursor;
    for (const sample of stats.eventLoopLag) lag.observe(sample / 1000);
    const registry = snapshot(stats, counters);
    registry.registerMetric(lag);
    response.writeHead(200, { 'content-type': registry.contentType }).end(await registry.metrics());
  });
}

function snapshot(stats: RelayStats, counters: Counters): Registry {
  const registry = new Registry();
  const registers = [registry];
  const { matches, simulatedMatches: simulated, connections: seated, halfOpen } = stats;
  const gauges: Series[] = [
    ['zerolag_matches', 'Matches now', 'mode', { forwarded: matches - simulated, simulated }],
    ['zerolag_connections', 'Connections now', 'state', { seated, halfOpen }],
  ];
  const totals: Series[] = [
    ['zerolag_packets_total', 'Packets', 'direction', { in: counters.packetsIn, out: counters.packetsOut }],
    ['zerolag_bytes_total', 'Bytes of payload', 'direction', { in: counters.bytesIn, out: counters.bytesOut }],
    ['zerolag_commands_total', 'Commands logged', 'verdict', counters.verdicts],
    ['zerolag_refusals_total', 'Packets and commands refused', 'reason', counters.refused],
    ['zerolag_connections_dropped_total', 'Connections that the relay closed', 'reason', counters.dropped],
    ['zerolag_matches_ended_total', 'Matches that are over', 'reason', counters.ended],
  ];
  for (const [kind, series] of [[Gauge, gauges] as const, [Counter, totals] as const]) {
    for (const [name, help, label, values] of series) {
      const metric = new kind({ name, help, labelNames: [label], registers });
      for (const [value, amount] of Object.entries(values)) metric.inc({ [label]: value }, amount);
    }
  }
  new Counter({ name: 'zerolag_desyncs_total', help: 'Matches with a desync', registers }).inc(counters.desyncs);
  new Counter({ name: 'process_cpu_seconds_total', help: 'CPU time', registers }).inc(stats.cpuTime / 1000);
  new Gauge({ name: 'process_resident_memory_bytes', help: 'Resident memory', registers }).set(stats.residentBytes);
  new Gauge({ name: 'zerolag_heap_bytes', help: 'The heap, and buffers outside it', registers }).set(stats.heapBytes);
  return registry;
}
