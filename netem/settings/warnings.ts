import { meanLoss, trueOdds } from '../model/dice.ts';
import { deviationRange, meanDelay } from '../model/distribution.ts';
import type { DirectionSpec } from '../spec.ts';
import { formatDuration, formatShare } from '../units.ts';

function delayWarnings({ delay, jitter, distribution, delayCorrelation }: DirectionSpec): string[] {
  const warnings: string[] = [];
  const mean = meanDelay(distribution, delay, jitter);
  if (delay + jitter * deviationRange(distribution)[0] < 0 && mean > 1.001 * delay) {
    warnings.push(
      `A jitter of ${formatDuration(jitter)} reaches below the one-way delay of ${formatDuration(delay)}. ` +
        `No packet arrives before it is sent, so the mean delay is ${formatDuration(Number(mean.toPrecision(3)))}.`,
    );
  }
  if (delayCorrelation > 0) warnings.push("The kernel's delay correlation has next to no effect, and so it is here.");
  return warnings;
}

function correlationWarnings({ loss, duplicate, corrupt, reorder }: DirectionSpec): string[] {
  const chances = { ...(loss.model === 'random' && { loss }), duplicate, corrupt, reorder };
  return Object.entries(chances)
    .filter(([, { share, correlation }]) => correlation > 0 && share > 0 && share < 1)
    .map(([name, chance]) => {
      const odds = trueOdds(chance).chance;
      return (
        `${name} ${formatShare(chance.share)} ${formatShare(chance.correlation)}: as in the kernel, the correlation ` +
        `changes the share itself, to ${odds < 1e-5 ? 'about 0%' : formatShare(odds)}.` +
        (name === 'loss' ? ' For bursts, use `burst` or "loss gemodel".' : '')
      );
    });
}

function chainWarnings({ loss }: DirectionSpec): string[] {
  if (loss.model !== 'gemodel' && loss.model !== 'state') return [];
  const [enter, leave] = loss.model === 'gemodel' ? [loss.p, loss.r] : [loss.p13, loss.p31 + loss.p32];
  const total = `loss ${loss.model} loses ${formatShare(meanLoss(loss))} in all`;
  if (Math.abs(enter + leave - 1) < 1e-9)
    return [`${total}, and not in bursts. For bursts, give a lower second share.`];
  if (leave === 0) return [`${total}: its bad state never ends.`];
  return [
    `${total}. A bad run lasts ${Number((1 / leave).toPrecision(3))} packets on average, however fast they come.`,
  ];
}

function queueWarnings({ limit, delay, jitter, rate, ordered }: DirectionSpec): string[] {
  const warnings: string[] = [];
  if (limit === 0) warnings.push('limit 0 drops every packet. Leave it out for a queue that is never full.');
  if (limit && delay > 0) {
    const most = Math.floor((limit * 1000) / delay);
    warnings.push(`limit ${limit} counts the packets being delayed, so it drops some above ${most} packets/s.`);
  }
  if (rate && jitter > 0 && !ordered) {
    warnings.push('With a rate, as in netem, jitter no longer reorders packets, and it raises the mean delay.');
  }
  return warnings;
}

/** Where settings do something else than people expect. */
export function trapWarnings(spec: DirectionSpec): string[] {
  return [delayWarnings, correlationWarnings, chainWarnings, queueWarnings].flatMap((check) => check(spec));
}
