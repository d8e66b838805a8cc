/** For each role that a column can have, the names that it goes by, the surest first. See `bareName`. */
export type Roles<Role extends string> = Record<Role, RegExp[]>;
/** For each role, its column's place. */
export type Layout<Role extends string> = Partial<Record<Role, number>>;

const UNITS: [RegExp, number][] = [
  [/^(ms|msecs?|millis|milliseconds?)$/, 1],
  [/^(s|secs?|seconds?)$/, 1000],
  [/^(us|µs|μs|usecs?|micros|microseconds?)$/, 1e-3],
  [/^(ns|nsecs?|nanos|nanoseconds?)$/, 1e-6],
];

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

/** In lower case, with spaces between its words and no unit of time: `RoundTrip (ms)` is `round trip`. */
export function bareName(name: string): string {
  const words = wordsOf(name);
  return (unitOf(name) === undefined ? words : words.slice(0, -1)).join(' ').replace(/ in$/, '');
}

/** The places of the names that fit the surest of these patterns that any name fits. */
export function placesOf(names: string[], patterns: RegExp[]): number[] {
  const bare = names.map(bareName);
  const surest = patterns.find((pattern) => bare.some((name) => pattern.test(name)));
  return [...names.keys()].filter((place) => surest?.test(bare[place]));
}

/** Each role's first column. */
export function layoutOf<Role extends string>(names: string[], roles: Roles<Role>): Layout<Role> {
  const places = Object.entries<RegExp[]>(roles).map(([role, patterns]) => [role, placesOf(names, patterns)[0]]);
  return Object.fromEntries(places.filter(([, place]) => place !== undefined));
}
