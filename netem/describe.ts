import { createHash } from 'node:crypto';
import { meanLoss, trueOdds } from './model/dice.ts';
import { deviationRange } from './model/distribution.ts';
import { meanBitsPerSecond } from './recordings/recording.ts';
import type { Chance, DirectionSpec, LinkSpec, Loss, Replay, Slot } from './spec.ts';
import { formatDuration, formatRate, formatShare } from './units.ts';

function describeChance(name: string, chance: Chance): string | null {
  if (chance.share === 0) return null;
  const asked = `${name} ${formatShare(chance.share)}`;
  if (chance.correlation === 0) return asked;
  const odds = Number(trueOdds(chance).chance.toFixed(5));
  return `${asked} correlated ${formatShare(chance.correlation)} (in effect ${formatShare(odds)})`;
}

function describeLoss(loss: Loss): string | null {
  if (loss.model === 'random') return describeChance('loss', loss);
  if (loss.model === 'burst') return `loss ${formatShare(loss.share)} in outages of ${formatDuration(loss.duration)}`;
  const { model, ...shares } = loss;
  return `loss ${formatShare(meanLoss(loss))} (${model} ${Object.values(shares).map(formatShare).join(' ')})`;
}

function describeSpread({ jitter, distribution }: DirectionSpec | Slot): string {
  return `±${formatDuration(jitter)}${distribution === 'uniform' ? '' : ` ${distribution}`}`;
}

function describeReplay({ recording, offset }: Replay): string {
  const from = offset > 0 ? ` from ${formatDuration(offset)}` : '';
  if (recording.kind === 'capacity') {
    return `capacity of ${recording.name}${from} (mean ${formatRate(meanBitsPerSecond(recording))})`;
  }
  const median = recording.rtt ? `median round trip ${formatDuration(recording.rtt.p50)}, ` : '';
  return `recording ${recording.name}${from} (${median}${formatShare(recording.lost / recording.sentAt.length)} lost)`;
}

function describeDirection(spec: DirectionSpec, withDelay: boolean): string[] {
  const reorder = describeChance('reorder', spec.reorder);
  return [
    withDelay && `delay ${formatDuration(spec.delay)}`,
    spec.replay && describeReplay(spec.replay),
    spec.jitter > 0 && `jitter ${describeSpread(spec)}`,
    describeLoss(spec.loss),
    describeChance('duplicate', spec.duplicate),
    describeChance('corrupt', spec.corrupt),
    spec.gap > 1 ? `${reorder} with gap ${spec.gap}` : reorder,
    spec.rate && formatRate(spec.rate.bitsPerSecond),
    spec.slot && `slots of ${formatDuration(spec.slot.delay)} ${describeSpread(spec.slot)}`,
    spec.limit !== null && `limit ${spec.limit} packets`,
    spec.ordered && 'ordered',
  ].filter((part) => typeof part === 'string');
}

/** A link's values in one line, such as `4g: round trip 60 ms; up: 1.5 Mbit/s; down: 9 Mbit/s`. */
export function describeLink(spec: LinkSpec): string {
  const lopsided = spec.up.delay !== spec.down.delay;
  const up = describeDirection(spec.up, lopsided);
  const down = describeDirection(spec.down, lopsided);
  const shared = up.filter((part) => down.includes(part));
  const own = (side: string, parts: string[]): string[] => {
    const rest = parts.filter((part) => !shared.includes(part));
    return rest.length > 0 ? [`${side}: ${rest.join(', ')}`] : [];
  };
  const lowest = spec.up.replay?.recording.kind === 'roundTrips' ? 'lowest ' : '';
  const roundTrip = `${lowest}round trip ${formatDuration(spec.up.delay + spec.down.delay)}`;
  const values = [
    [roundTrip, ...shared, ...(spec.blocksUdp ? ['UDP blocked'] : [])].join(', '),
    ...own('up', up),
    ...own('down', down),
  ].join('; ');
  return spec.preset ? `${spec.preset}: ${values}` : values;
}

/** What decides a direction's behaviour, without names and without settings that have no effect. */
function essenceOf(spec: DirectionSpec): unknown[] {
  const { loss, rate, slot, replay } = spec;
  const chance = ({ share, correlation }: Chance): number[] => (share > 0 ? [share, correlation] : []);
  const sorted = (value: object | null): unknown => value && Object.entries(value).sort();
  return [
    spec.delay,
    spec.jitter > 0 ? [spec.jitter, spec.distribution, spec.delayCorrelation] : [],
    loss.model === 'random' ? chance(loss) : sorted(loss),
    [spec.duplicate, spec.corrupt, spec.reorder].map(chance),
    [spec.gap, spec.ecn, spec.limit, spec.ordered && !rate],
    [sorted(rate), sorted(slot)],
    replay && [replay.recording.digest, replay.offset % replay.recording.period],
  ];
}

/** Equal for links that give the same conditions, however they were written and wherever their files are. */
export function linkFingerprint({ up, down, blocksUdp }: LinkSpec): string {
  const essence = JSON.stringify([essenceOf(up), essenceOf(down), ...(blocksUdp ? ['blocksUdp'] : [])]);
  return createHash('sha256').update(essence).digest('hex').slice(0, 16);
}

function worstDelay(spec: DirectionSpec): number {
  const { rate, slot, replay } = spec;
  const highest = (spread: DirectionSpec | Slot): number =>
    spread.delay + spread.jitter * deviationRange(spread.distribution)[1];
  const gap = replay?.recording.kind === 'capacity' ? replay.recording.longestGap : 0;
  return highest(spec) + (slot ? highest(slot) : 0) + (rate ? (1500 * 8000) / rate.bitsPerSecond : 0) + gap;
}

/** The longest round trip of a full packet that is not lost and meets no queue, in ms. */
export function worstRoundTrip({ up, down }: LinkSpec): number {
  const recorded = up.replay?.recording.kind === 'roundTrips' ? up.replay.recording.rtt : null;
  return worstDelay(up) + worstDelay(down) + (recorded ? recorded.max - recorded.min : 0);
}
