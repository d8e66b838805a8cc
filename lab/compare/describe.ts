import {
  type Change,
  differenceText,
  figureNamed,
  formatFigure,
  intervalText,
  type Unit,
} from '../../reports/index.ts';

export function plural(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? '' : 's'}`;
}

export function signed(value: number, unit: Unit): string {
  return `${value < 0 ? '−' : '+'}${formatFigure(Math.abs(value), unit)}`;
}

function unitOf({ metric }: Change): Unit {
  return figureNamed(metric)?.unit ?? 'count';
}

/** `cancelRate 0.4% → 12%` */
export function describeChange(change: Change): string {
  const unit = unitOf(change);
  return `${change.metric} ${formatFigure(change.baseline, unit)} → ${formatFigure(change.current, unit)}`;
}

/** The change, its interval and its margin. */
export function describeEvidence(change: Change): string {
  const { metric, difference, margin } = change;
  if (difference === null) return describeChange(change);
  const [size, allowed] = [difference, margin].map((value) => differenceText(metric, value));
  return `${describeChange(change)}: ${size} (interval: ${intervalText(change)}; margin: ${allowed})`;
}
