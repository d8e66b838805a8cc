import type { Conditions } from './cell.ts';

/** One of an experiment's events. Times are ms from the end of the warm-up. */
export interface MatchEvent {
  readonly from: number;
  readonly to: number;
  /** Null for every player. */
  readonly player: number | null;
  /** `loss 100%`, `frozen`. */
  readonly what: string;
}

const SENTENCE = /^At ([\d.]+) (m?s) for ([\d.]+) (m?s), (?:every player|player (\d+)): (.*)$/s;

/** A cell stores its events as sentences, whose form is therefore part of the format. */
export function eventsOf({ events }: Pick<Conditions, 'events'>): MatchEvent[] {
  const ms = (amount: string, unit: string): number => Number(amount) * (unit === 's' ? 1000 : 1);
  return events.flatMap((sentence) => {
    const [isEvent, at, atUnit, length, lengthUnit, player, what] = SENTENCE.exec(sentence) ?? [];
    if (!isEvent) return [];
    const from = ms(at, atUnit);
    return { from, to: from + ms(length, lengthUnit), player: player ? Number(player) : null, what };
  });
}

/** `from 5 s to 9 s, player 1 has loss 100%` */
export function eventText({ from, to, player, what }: MatchEvent): string {
  const who = player === null ? 'every player' : `player ${player}`;
  const [start, end] = [from, to].map((time) => Number((time / 1000).toFixed(3)));
  return `from ${start} s to ${end} s, ${who} ${what === 'frozen' ? 'is' : 'has'} ${what}`;
}
