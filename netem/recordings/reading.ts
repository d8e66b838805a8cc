// What the readers of all formats share.
import { median } from 'd3-array';
import { SettingError } from '../setting-error.ts';
import { toMicroseconds } from '../tables/column.ts';

/** What settles a file that could be read in several ways. */
export interface Choice {
  /** The name or number of a table's column of round trips. */
  column?: string | undefined;
  /** One host of several. */
  target?: string | undefined;
}

/** In the order of sending, in ms. NaN stands for a lost probe. */
export interface Probes {
  kind: 'roundTrips';
  sentAt: number[];
  roundTrip: number[];
  /** By the two hosts' clocks, which may disagree. */
  upward?: number[];
  notes: string[];
}

export type Reading = Probes | { kind: 'capacity'; opportunities: number[] };

export interface Format {
  name: string;
  /** By the first lines of a file. */
  fits(opening: string[]): boolean;
  read(lines: string[], choice: Choice): Reading;
}

export const WHAT_TO_RECORD = 'Record with `ping -D -i 0.2 HOST > ping.txt`, or on Windows `ping -t HOST > ping.txt`.';
export const USUAL_INTERVAL = 1000;
export const NO_TIMES = 'It has no times of sending, so the probes are taken to be 1 s apart.';

export function noProbe(cause = 'It holds no probe.'): SettingError {
  return new SettingError(`${cause} ${WHAT_TO_RECORD}`);
}

export function onlyTotals(): SettingError {
  return noProbe('It is a summary, with no line for each probe.');
}

export function evenProbes(roundTrip: number[], notes: string[] = []): Probes {
  const sentAt = roundTrip.map((_, index) => index * USUAL_INTERVAL);
  return { kind: 'roundTrips', sentAt, roundTrip, notes: [...notes, NO_TIMES] };
}

export function usualGap(times: ArrayLike<number>): number | undefined {
  const gaps = Float64Array.from({ length: times.length - 1 }, (_, index) => times[index + 1] - times[index]);
  return median(gaps.filter((gap) => gap > 0));
}

/** A log's times, counted from its first. A long pause, or a clock that was set back, becomes a usual gap. */
export function withoutPauses(times: number[], notes: string[]): number[] {
  const usual = usualGap(times) ?? USUAL_INTERVAL;
  const longest = Math.max(60_000, 10 * usual);
  let origin = times[0];
  return times.map((time, index) => {
    const gap = time - times[index - 1];
    if (gap > longest || gap < 0) origin += gap - usual;
    if (gap > longest) notes.push('Pauses of over a minute in the recording are left out.');
    return toMicroseconds(time - origin);
  });
}

/** A host by each of its names, the one to show first. Empty if the file does not say. */
export type Host = string[];

/** Those of `items` that belong to the chosen host, or to the only one. */
export function ofTarget<T>(items: T[], hostOf: (item: T) => Host, target: string | undefined): T[] {
  const shown = new Map<string, string>();
  const named = items.map((item) => {
    const names = hostOf(item).map((name) => name.toLowerCase());
    const known = names.map((name) => shown.get(name)).find((name) => name !== undefined) ?? hostOf(item)[0];
    for (const name of names) if (!shown.has(name)) shown.set(name, known);
    return known;
  });
  const hosts = [...new Set(shown.values())];
  const list = `${hosts.slice(0, 10).join(', ')}${hosts.length > 10 ? ` and ${hosts.length - 10} more` : ''}`;
  if (target === undefined) {
    if (hosts.length <= 1) return items;
    throw new SettingError(
      `It holds probes of ${hosts.length} hosts: ${list}. Choose one with --target, or with \`target\` beside \`trace\`.`,
    );
  }
  const chosen = shown.get(target.toLowerCase());
  if (chosen !== undefined) return items.filter((_, index) => (named[index] ?? hosts[0]) === chosen);
  if (hosts.length === 0) throw new SettingError(`It names no host, so leave out the target "${target}".`);
  throw new SettingError(`It holds no probe of "${target}". Choose one of: ${list}.`);
}
