import type { Probe } from '../probe.ts';

/** What a game on another netcode has told its probe. Each `at` is in ms. */
export interface ProbeLog {
  readonly issued: { id: string; at: number }[];
  readonly shown: { id: string; at: number }[];
  /** Null unless the game reports them. */
  rollbacks: { depth: number; at: number }[] | null;
  readonly hashes: { step: number; hash: string; at: number }[];
  readonly measures: { name: string; value: number; at: number }[];
}

/** Of a game's own figure, so that a threshold can name it. */
export const FIGURE_NAME = /^[\p{L}\p{N}_.-]+$/u;
/** More names than this hold a counter or an id, and each would be six columns of every result. */
const MOST_NAMES = 50;

function textOf(value: unknown, call: string): string {
  if (typeof value === 'string' || Number.isFinite(value)) return String(value);
  throw new TypeError(`probe.${call} takes a string or a number, not ${value}`);
}

function countOf(value: number, call: string): number {
  if (Number.isInteger(value) && value >= 0) return value;
  throw new TypeError(`probe.${call} takes a whole number of steps, not ${value}`);
}

/** A probe that throws `TypeError` at what it cannot record, and the log that it writes. */
export function loggingProbe(now: () => number): { probe: Probe; log: ProbeLog } {
  const log: ProbeLog = { issued: [], shown: [], rollbacks: null, hashes: [], measures: [] };
  const [shown, names] = [new Set<string>(), new Set<string>()];
  const probe: Probe = {
    issued: (id) => void log.issued.push({ id: textOf(id, 'issued'), at: now() }),
    shown(given) {
      const id = textOf(given, 'shown');
      if (!shown.has(id)) log.shown.push({ id, at: now() });
      shown.add(id);
    },
    rollback(depth) {
      log.rollbacks ??= [];
      if (countOf(depth, 'rollback') > 0) log.rollbacks.push({ depth, at: now() });
    },
    hash: (step, hash) => void log.hashes.push({ step: countOf(step, 'hash'), hash: textOf(hash, 'hash'), at: now() }),
    measure(name, value) {
      if (typeof name !== 'string' || !FIGURE_NAME.test(name)) {
        throw new TypeError(`probe.measure takes a name of letters, digits, _ and -, not "${name}"`);
      }
      if (!Number.isFinite(value)) throw new TypeError(`probe.measure takes a finite number, not ${value}`);
      if (names.add(name).size > MOST_NAMES) {
        throw new TypeError(`probe.measure takes at most ${MOST_NAMES} names, and "${name}" is one more`);
      }
      log.measures.push({ name, value, at: now() });
    },
  };
  return { probe, log };
}

export function inMatchTime<Event extends { at: number }>(events: readonly Event[], origin: number): Event[] {
  return events.map((event) => ({ ...event, at: event.at - origin }));
}

/** One player's logs as one, in match time. */
export function joinLogs(logs: readonly ProbeLog[], origin: number): ProbeLog {
  const all = <Event extends { at: number }>(part: (log: ProbeLog) => Event[]): Event[] =>
    inMatchTime(logs.flatMap(part), origin);
  return {
    issued: all(({ issued }) => issued),
    shown: all(({ shown }) => shown),
    rollbacks: logs.some(({ rollbacks }) => rollbacks !== null) ? all(({ rollbacks }) => rollbacks ?? []) : null,
    hashes: all(({ hashes }) => hashes),
    measures: all(({ measures }) => measures),
  };
}
