import type { Verdict } from '../engine/internal.ts';

export type EndReason = 'finished' | 'ended' | 'idle' | 'failed' | 'shutdown';

/** Why the relay closed a connection while its match went on, or before it had one. */
export type DropReason = 'noHello' | 'crowded' | 'badHello' | 'flood' | 'slowReader' | 'replaced';

/** Plain numbers since the relay's start. Prometheus reads them when scraped, so a packet costs an addition. */
export class Counters {
  packetsIn = 0;
  bytesIn = 0;
  packetsOut = 0;
  bytesOut = 0;
  connections = 0;
  desyncs = 0;
  readonly verdicts: Record<Verdict, number> = { onTime: 0, deferred: 0, cancelled: 0 };
  readonly refused: Record<string, number> = {};
  readonly dropped: Partial<Record<DropReason, number>> = {};
  readonly ended: Partial<Record<EndReason, number>> = {};
}

export function increment<Key extends string>(counts: Partial<Record<Key, number>>, key: Key): void {
  counts[key] = (counts[key] ?? 0) + 1;
}
