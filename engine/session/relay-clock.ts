import { PING_IDS } from '../protocol/client-packet.ts';

const TRUSTED_FOR = 15_000;
/** Clocks drift, so an old probe must be this much better, per ms of its age, to beat a new one. */
const AGE_PENALTY = 0.0004;
/** Small errors are slewed away unseen; one above `above` ms is hurried, still without running back. */
const SLEW = { gentle: 0.05, hurried: 0.5, above: 100 } as const;

interface Probe {
  readonly at: number;
  readonly rtt: number;
  readonly offset: number;
}

/** A client's estimate of the relay's clock, and of the round trip. */
export class RelayClock {
  answers = 0;
  /** Smoothed, in ms. */
  rtt = 0;
  private rttDeviation = 0;
  private readonly sentAt = new Float64Array(PING_IDS).fill(Number.NaN);
  private nextId = 0;
  private probes: Probe[] = [];
  private target = 0;
  private offset = 0;
  private readAt: number | undefined;

  /** Almost all round trips are shorter than this. */
  get longRoundTrip(): number {
    return this.rtt + 2 * this.rttDeviation;
  }

  /** Hardly any is shorter than this. */
  get shortRoundTrip(): number {
    return Math.min(this.probes[0]?.rtt ?? 0, this.rtt);
  }

  /** What a local time is on the relay's clock, by the best probe so far. */
  estimate(time: number): number {
    return time + this.target;
  }

  /** Returns the id of a probe that is sent now. */
  ping(now: number): number {
    const id = this.nextId++ % PING_IDS;
    this.sentAt[id] = now;
    return id;
  }

  /** Returns the round trip, or undefined for a duplicate. */
  pong(id: number, relayTime: number, now: number): number | undefined {
    const rtt = now - this.sentAt[id];
    if (Number.isNaN(rtt)) return undefined;
    this.sentAt[id] = Number.NaN;
    this.smoothRoundTrip(rtt);
    if (this.readAt !== undefined) this.read(now);
    this.retarget({ at: now, rtt, offset: relayTime + rtt / 2 - now });
    return rtt;
  }

  /** The relay's time. Before the first reading the estimate may jump; after it, it only slews. */
  read(now: number): number {
    const gap = this.target - this.offset;
    const elapsed = this.readAt === undefined ? Number.POSITIVE_INFINITY : Math.max(0, now - this.readAt);
    const reach = elapsed * (Math.abs(gap) > SLEW.above ? SLEW.hurried : SLEW.gentle);
    this.offset += Math.min(Math.max(gap, -reach), reach);
    this.readAt = now;
    return now + this.offset;
  }

  private smoothRoundTrip(rtt: number): void {
    if (this.answers++ === 0) this.rtt = rtt;
    // Probes that sat out a freeze or an outage say nothing of the link that follows it.
    const change = Math.min(rtt - this.rtt, this.rtt + 50);
    this.rttDeviation += (Math.abs(change) - this.rttDeviation) / 4;
    this.rtt += change / 4;
  }

  /** The shortest round trip leaves the least room for error, unless a later probe proves it wrong. */
  private retarget(latest: Probe): void {
    this.probes = this.probes.filter(
      ({ at, offset }) => latest.at - at < TRUSTED_FOR && Math.abs(offset - latest.offset) <= latest.rtt / 2,
    );
    const doubt = ({ at, rtt }: Probe): number => rtt + (latest.at - at) * AGE_PENALTY;
    // A probe that is both older and worse than another can never be the best again.
    while (this.probes.length > 0 && doubt(this.probes[this.probes.length - 1]) >= latest.rtt) this.probes.pop();
    this.probes.push(latest);
    this.target = this.probes[0].offset;
  }
}
