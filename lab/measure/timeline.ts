import type { Span } from '../../clients/internal.ts';
import type { DirectionAchieved, LinkAchieved } from '../../netem/index.ts';
import type { Timeline } from '../../reports/index.ts';
import type { Ledger } from './ledger.ts';
import { during, type PlayerEvents, secondsOf, windowsIn } from './player-events.ts';
import { STALENESS_GRID } from './staleness.ts';
import { simulatorTime } from './work-metrics.ts';

/** All that one player's timeline and worst moment are drawn from. */
export interface PlayerHistory {
  readonly measured: Span;
  readonly events: PlayerEvents;
  readonly ledger: Ledger;
  /** On the grid, from the start of the measured time. Null with frames off. */
  readonly staleness: Float64Array | null;
  readonly link: LinkAchieved | null;
}

type Readings = (number | null)[];

export function brief(value: number | null): number | null {
  return value === null ? null : Math.round(value * 1000) / 1000;
}

function linkSeconds(direction: DirectionAchieved | undefined, first: number, length: number): [Readings, Readings] {
  const seconds = Array.from({ length }, (_, index) => direction?.seconds[first + index]);
  return [
    seconds.map((second) => brief(second?.meanDelay ?? null)),
    seconds.map((second) => (second?.sent ? brief(second.lost / second.sent) : null)),
  ];
}

export function linkTimeline(
  link: LinkAchieved | null,
  measured: Span,
): Pick<Timeline, 'delayUp' | 'delayDown' | 'lossUp' | 'lossDown'> {
  const length = Math.ceil(secondsOf(measured) - 1e-6);
  const firstSecond = Math.round(measured.from / 1000);
  const [delayUp, lossUp] = linkSeconds(link?.up, firstSecond, length);
  const [delayDown, lossDown] = linkSeconds(link?.down, firstSecond, length);
  return { delayUp, delayDown, lossUp, lossDown };
}

export function timelineOf({ measured, events, ledger, staleness, link }: PlayerHistory): Timeline {
  const ofLink = linkTimeline(link, measured);
  const { length } = ofLink.delayUp;
  const secondAt = (time: number): number => Math.min(length - 1, Math.floor((time - measured.from) / 1000));
  const zeros = (): number[] => new Array(length).fill(0);
  const unread = (): Readings => new Array(length).fill(null);
  const line: Timeline = {
    ...ofLink,
    ...{ waves: zeros(), rollbacks: zeros(), depth: zeros(), cancelled: zeros(), deferred: zeros() },
    ...{ staleness: unread(), cpu: unread() },
  };

  for (const { at, rewound } of during(measured, events.wave)) {
    line.waves[secondAt(at)]++;
    if (rewound) line.rollbacks[secondAt(at)]++;
  }
  for (const { at, depth } of during(measured, events.rewind)) {
    line.depth[secondAt(at)] = Math.max(line.depth[secondAt(at)], depth);
  }
  for (const { command, outcome } of ledger.lines) {
    if (outcome === 'cancelled' || outcome === 'deferred') line[outcome][secondAt(command.scheduledAt)]++;
  }
  staleness?.forEach((age, index) => {
    const second = secondAt(measured.from + index * STALENESS_GRID);
    line.staleness[second] = Math.max(line.staleness[second] ?? 0, Math.round(age));
  });
  for (const window of windowsIn(measured, events.simulatorWindow)) {
    const time = simulatorTime([window]);
    if (time) line.cpu[secondAt((window.from + window.to) / 2)] = brief((time.work + time.waited) / time.seconds);
  }
  return line;
}
