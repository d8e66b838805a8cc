import {
  type Chance,
  type DirectionSpec,
  type Distribution,
  type LinkPlan,
  type LinkSpec,
  type Loss,
  ROOMY_LIMIT,
  SIDES,
  type Slot,
  specsOf,
} from '../spec.ts';

/** netem keeps order whenever it has a rate. This one costs a packet about a tenth of a microsecond. */
const ORDERING_RATE = 100e9;

/** In plain digits: nine decimals are finer than anything that netem stores. */
function decimal(value: number): string {
  return value.toFixed(9).replace(/\.?0+$/, '');
}

const time = (ms: number): string => `${decimal(ms)}ms`;
const percent = (share: number): string => `${decimal(share * 100)}%`;
const chance = ({ share, correlation }: Chance): string[] => [percent(share), percent(correlation)];

function lossArguments(loss: Loss): string[] {
  switch (loss.model) {
    case 'random':
      return ['random', ...chance(loss)];
    case 'gemodel':
      return ['gemodel', ...[loss.p, loss.r, loss.badLoss, loss.goodLoss].map(percent)];
    case 'state':
      return ['state', ...[loss.p13, loss.p31, loss.p32, loss.p23, loss.p14].map(percent)];
    case 'burst':
      throw new Error('netem has no timed outages: ask netemObstacle first');
  }
}

function slotArguments(slot: Slot | null): string[] {
  if (!slot) return [time(0), time(0)];
  const { distribution, delay, jitter, packets, bytes } = slot;
  const times =
    distribution === 'uniform'
      ? [time(delay - jitter), time(delay + jitter)]
      : ['distribution', distribution, time(delay), time(jitter)];
  return [...times, 'packets', String(packets), 'bytes', String(bytes)];
}

function rateArguments({ rate, ordered }: DirectionSpec): string[] {
  if (!rate) return [`${ordered ? ORDERING_RATE : 0}bit`];
  return [`${decimal(rate.bitsPerSecond)}bit`, ...[rate.packetOverhead, rate.cellSize, rate.cellOverhead].map(String)];
}

/**
 * What follows `netem` in `tc qdisc add|change`. Every option is named, because `change` keeps an old rate, slot,
 * corruption and correlation otherwise.
 */
export function netemArguments(spec: DirectionSpec): string[] {
  if (spec.replay) throw new Error('netem cannot replay a recording: ask netemObstacle first');
  const shaped = spec.distribution !== 'uniform';
  // tc takes a table only beside a delay.
  const delay = shaped ? Math.max(spec.delay, 0.001) : spec.delay;
  return [
    ...['limit', String(spec.limit ?? ROOMY_LIMIT)],
    ...['delay', time(delay), time(spec.jitter), percent(spec.delayCorrelation)],
    ...(shaped ? ['distribution', spec.distribution] : []),
    ...['loss', ...lossArguments(spec.loss), ...(spec.ecn ? ['ecn'] : [])],
    ...['duplicate', ...chance(spec.duplicate)],
    ...['corrupt', ...chance(spec.corrupt)],
    ...['reorder', ...chance(spec.reorder), 'gap', String(spec.gap)],
    ...['rate', ...rateArguments(spec)],
    ...['slot', ...slotArguments(spec.slot)],
  ];
}

function mixesTables(spreads: ({ distribution: Distribution } | null)[]): boolean {
  const used = spreads.flatMap((spread) => (spread ? [spread.distribution] : []));
  return used.includes('uniform') && used.some((distribution) => distribution !== 'uniform');
}

/** Why netem cannot give these conditions, so that they need the proxy; null if it can. */
export function netemObstacle(link: LinkSpec | LinkPlan): string | null {
  const specs = 'base' in link ? specsOf(link) : [link];
  for (const side of SIDES) {
    const phases = specs.map((spec) => spec[side]);
    if (phases.some((phase) => phase.replay)) return 'netem cannot replay a recording.';
    if (phases.some((phase) => phase.loss.model === 'burst')) return 'netem counts bursts in packets, not in time.';
    if (mixesTables(phases.filter((phase) => phase.jitter > 0)) || mixesTables(phases.map((phase) => phase.slot))) {
      return 'netem cannot go back from a distribution to uniform jitter during a match.';
    }
    const drops = ({ loss, ecn }: DirectionSpec): boolean => !ecn && (loss.model !== 'random' || loss.share > 0);
    if (phases.some((phase) => phase.ecn) && phases.some(drops)) return 'netem cannot turn ecn off during a match.';
  }
  return null;
}
