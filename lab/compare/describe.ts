import { type Change, differenceText, figureText, formatFigure, intervalText, type Unit } from '../../reports/index.ts';

export function signed(value: number, unit: Unit): string {
  return `${value < 0 ? '−' : '+'}${formatFigure(Math.abs(value), unit)}`;
}

/** `cancelRate 0.4% → 12%` */
export function describeChange({ metric, baseline, current }: Change): string {
  return `${metric} ${figureText(metric, baseline)} → ${figureText(metric, current)}`;
}

/** The change, its interval and its margin. */
export function describeEvidence(change: Change): string {
  const { metric, difference, margin } = change;
  if (difference === null) return describeChange(change);
  const [size, allowed] = [difference, margin].map((value) => differenceText(metric, value));
  return `${describeChange(change)}: ${size} (interval: ${intervalText(change)}; margin: ${allowed})`;
}
