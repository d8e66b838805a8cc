import type { Change, ThresholdOutcome } from '../results/index.ts';
import { formatFigure, unitOf } from '../results/metrics.ts';
import { valueLabel } from './axes.ts';

/** `1 cell`, `1,200 cells`. */
export function counted(count: number, noun: string, plural = `${noun}s`): string {
  return `${count.toLocaleString('en-US')} ${count === 1 ? noun : plural}`;
}

/** `3 of 12 cells`, `all 12 cells`, `the only cell`. */
export function cellsOf(count: number, total: number): string {
  if (count !== total) return `${count.toLocaleString('en-US')} of ${counted(total, 'cell')}`;
  if (total === 2) return 'both cells';
  return total === 1 ? 'the only cell' : `all ${counted(total, 'cell')}`;
}

export function capitalised(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

export function listed(parts: readonly string[]): string {
  return new Intl.ListFormat('en-GB').format(parts);
}

/** A signed difference of a figure. That of two shares is in percentage points. */
export function differenceText(metric: string, difference: number): string {
  const size = formatFigure(Math.abs(difference), unitOf(metric)).replace('%', ' points');
  return difference === 0 ? size : `${difference < 0 ? '−' : '+'}${size}`;
}

/** `+3 steps (+50%)`. The share is left out where the baseline is next to nothing. */
export function effectText({ metric, baseline, difference, relative, margin }: Change): string {
  if (difference === null) return 'not measured in both';
  const share =
    relative && (baseline ?? 0) >= margin
      ? ` (${relative < 0 ? '−' : '+'}${formatFigure(Math.abs(relative), 'share')})`
      : '';
  return `${differenceText(metric, difference)}${share}`;
}

export function intervalText({ metric, interval }: Change): string {
  if (!interval) return 'too few matches';
  const [low, high] = interval.map((end) => differenceText(metric, end));
  return low === high ? 'alike in every match' : `${low} to ${high}`;
}

/** `every cell`, or `network.rtt=20ms`. */
export function thresholdScope({ where }: Pick<ThresholdOutcome, 'where'>): string {
  return (
    Object.entries(where)
      .map(([axis, value]) => `${axis}=${valueLabel(value)}`)
      .join(', ') || 'every cell'
  );
}
