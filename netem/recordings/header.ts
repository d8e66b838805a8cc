import { SettingError } from '../setting-error.ts';

export type Role = 'rtt' | 'sent' | 'received' | 'sequence' | 'lost';
/** For each role, its column's place. */
export type Layout = Partial<Record<Role, number>>;

const UNITS: [RegExp, number][] = [
  [/^(ms|msecs?|millis|milliseconds?)$/, 1],
  [/^(s|secs?|seconds?)$/, 1000],
  [/^(us|µs|μs|usecs?|micros|microseconds?)$/, 1e-3],
  [/^(ns|nsecs?|nanos|nanoseconds?)$/, 1e-6],
];

/** For each role, the names that it goes by, the surest first. They are matched without their unit. */
const NAMES: Record<Role, RegExp[]> = {
  rtt: [
    /^(rtt|round ?trip( ?time)?)$/,
    /^(\S+ )?(rtt|round ?trip)( \S+)?$/,
    /^(latency|delay|ping|lag|response)( time)?$/,
  ],
  sent: [
    /^(send|sent|pub|tx)( ?(time|at|timestamp|ts))?$/,
    /^(time ?stamp|ts|date ?time|epoch|elapsed)$/,
    /^(time|t|date)$/,
  ],
  received: [/^(recv|receive|received|sub|rx|reply)( ?(time|at|timestamp|ts))?$/],
  sequence: [/^(icmp )?(seq|sequence)( ?(no|nr|num|number))?$/],
  lost: [/^(lost|dropped|timeout|timed out)$/],
};

function wordsOf(name: string): string[] {
  const spaced = name.replace(/([a-z]{2})([A-Z][a-z])/g, '$1 $2').toLowerCase();
  return spaced.split(/[^\p{L}\d]+/u).filter((word) => word !== '');
}

export function millisecondsPer(unit: string): number | undefined {
  return UNITS.find(([pattern]) => pattern.test(unit))?.[1];
}

/** The ms in one of the unit that a column's name ends with, as in `rtt_ms` or `time (s)`. */
export function unitOf(name: string): number | undefined {
  return millisecondsPer(wordsOf(name).at(-1) ?? '');
}

function bareName(name: string): string {
  const words = wordsOf(name);
  return (unitOf(name) === undefined ? words : words.slice(0, -1)).join(' ').replace(/ in$/, '');
}

/** Which column is which; null if these are not the names of a table of round trips. */
export function layoutOf(names: string[]): Layout | null {
  const bare = names.map(bareName);
  const layout: Layout = {};
  for (const role of Object.keys(NAMES) as Role[]) {
    const pattern = NAMES[role].find((candidate) => bare.some((name) => candidate.test(name)));
    const fitting = names.filter((_, index) => pattern?.test(bare[index]));
    if (fitting.length > 1 && role === 'rtt') {
      throw new SettingError(`Both "${fitting[0]}" and "${fitting[1]}" may be the round trip. Name just one rtt_ms.`);
    }
    if (fitting.length > 0) layout[role] = names.indexOf(fitting[0]);
  }
  const complete = layout.rtt !== undefined || (layout.sent !== undefined && layout.received !== undefined);
  return complete ? layout : null;
}
