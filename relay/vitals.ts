import type { Counters } from './counters.ts';
import type { MatchTable } from './matches/match-table.ts';
import type { WaitingRoom } from './waiting-room.ts';

const LAG_PERIOD = 20;
const LAG_SAMPLES = 4096;

export interface StatsQuery {
  /** The `lagCursor` of an earlier reading, to get the samples since. The last 80 s or more are kept. */
  readonly lagSince?: number;
  /** Collects garbage first, if Node runs with `--expose-gc`. It stalls every match. */
  readonly collectGarbage?: boolean;
}

/** Counts are totals since the start, and times are in ms. CPU and memory are the whole process's. */
export interface RelayStats {
  uptime: number;
  cpuTime: number;
  residentBytes: number;
  /** JavaScript's heap, and the buffers outside it. */
  heapBytes: number;
  matches: number;
  simulatedMatches: number;
  connections: number;
  halfOpen: number;
  packetsIn: number;
  packetsOut: number;
  commands: number;
  lateCommands: number;
  /** How late a periodic timer ran, oldest first. */
  eventLoopLag: number[];
  lagCursor: number;
}

/** What a relay costs and carries. Lag is kept as samples, so that a reader can cut it at its own boundaries. */
export class Vitals {
  private readonly lags = new Float32Array(LAG_SAMPLES);
  private lagCursor = 0;
  private sampledAt = performance.now();
  private readonly sampler = setInterval(() => this.sampleLag(), LAG_PERIOD);

  constructor(
    private readonly counters: Counters,
    private readonly matches: MatchTable,
    private readonly waitingRoom: WaitingRoom,
  ) {}

  read({ lagSince = this.lagCursor, collectGarbage }: StatsQuery = {}): RelayStats {
    if (collectGarbage) globalThis.gc?.();
    const { user, system } = process.cpuUsage();
    const { rss, heapUsed, arrayBuffers } = process.memoryUsage();
    const { connections, packetsIn, packetsOut, verdicts } = this.counters;
    const first = Math.max(lagSince, this.lagCursor - LAG_SAMPLES);
    const lateCommands = verdicts.deferred + verdicts.cancelled;
    return {
      uptime: performance.now(),
      cpuTime: (user + system) / 1000,
      residentBytes: rss,
      heapBytes: heapUsed + arrayBuffers,
      ...this.matches.count(),
      connections,
      halfOpen: this.waitingRoom.size,
      packetsIn,
      packetsOut,
      commands: verdicts.onTime + lateCommands,
      lateCommands,
      eventLoopLag: Array.from({ length: this.lagCursor - first }, (_, i) => this.lags[(first + i) % LAG_SAMPLES]),
      lagCursor: this.lagCursor,
    };
  }

  close(): void {
    clearInterval(this.sampler);
  }

  private sampleLag(): void {
    const now = performance.now();
    this.lags[this.lagCursor++ % LAG_SAMPLES] = Math.max(0, now - this.sampledAt - LAG_PERIOD);
    this.sampledAt = now;
  }
}
