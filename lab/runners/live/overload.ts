import { median, sum } from 'd3-array';
import { type ClientEvent, type Lateness, type Span, totalWork } from '../../../clients/internal.ts';
import type { LinkAchieved, LinkPlan } from '../../../netem/index.ts';
import { everyoneIn, type MatchPlan, nameOf } from '../../plan/match-plan.ts';
import type { WatchedPage } from './players/page.ts';

export interface ObservedPlayer {
  readonly events: readonly ClientEvent[];
  readonly page: Pick<WatchedPage, 'lateness' | 'simulatorThread'> | null;
  readonly link: LinkAchieved | null;
}

/** In ms: half a step at 60 Hz for one wake-up in twenty, or one stall of most of the default timeout. */
const TOLERATED = { often: 8, frames: 17, proxy: 25, once: 150 } as const;
/** Work that is timed by the clock reads too long by the time that its thread was kept off the CPU. */
const TOLERATED_INFLATION = { share: 0.2, msPerSecond: 5 } as const;

/**
 * What the game's round trip may have over the link's, in ms: the transport's own time, and the link's tolerance. Far
 * more than that is a queue in the transport, since a host that late shows in the other signs.
 */
const TOLERATED_EXCESS = { transport: 3, least: 5, share: 0.1, queue: 50 } as const;

const ms = (time: number): string => `${time.toFixed(time < 10 ? 1 : 0)} ms`;

function lateThread(what: string, lateness: Lateness | null, often: number): string | null {
  if (!lateness) return null;
  if (lateness.p95 > often) return `${what} ran ${ms(lateness.p95)} late or more, one time in twenty`;
  return lateness.max > TOLERATED.once ? `${what} stalled for ${ms(lateness.max)}` : null;
}

export function lateProxy(link: LinkAchieved | null): string | null {
  const worst = (figure: 'p99' | 'max'): number =>
    Math.max(link?.up.lateness?.[figure] ?? 0, link?.down.lateness?.[figure] ?? 0);
  if (worst('p99') > TOLERATED.proxy) return `its link sent packets ${ms(worst('p99'))} late or more, one in a hundred`;
  return worst('max') > TOLERATED.once ? `its link stalled for ${ms(worst('max'))}` : null;
}

/** The simulator's work in the measured time, by its own clock, in ms. */
function workIn({ from, to }: Span, events: readonly ClientEvent[]): number {
  return sum(events, (event) =>
    event.kind === 'simulatorWindow' && event.work && event.from >= from && event.to <= to ? totalWork(event.work) : 0,
  );
}

function inflatedWork(measured: Span, { events, page }: ObservedPlayer): string | null {
  if (!page?.simulatorThread) return null;
  const { running, queued } = page.simulatorThread;
  const excess = Math.min(workIn(measured, events) - running, queued);
  const floor = (TOLERATED_INFLATION.msPerSecond * (measured.to - measured.from)) / 1000;
  if (excess <= Math.max(floor, TOLERATED_INFLATION.share * running)) return null;
  return `its simulator had to share a core, so its work reads ${Math.round((100 * excess) / running)}% too long`;
}

/** Lateness that is tolerated in each thread adds up over all that a packet passes. Only a steady link can show it. */
function longRoundTrip(
  { client, link: plan }: MatchPlan['players'][number],
  { events, link }: ObservedPlayer,
): string | null {
  if (!link?.up.delay || !link.down.delay || link.up.lost + link.down.lost > 0 || !isSteady(plan)) return null;
  const { from, to } = client.measured;
  const measured = events.filter((event) =>
    'at' in event ? event.at >= from && event.at < to : event.from >= from && event.to <= to,
  );
  const achieved = median(measured, (event) => (event.kind === 'probe' ? event.rtt : undefined));
  if (achieved === undefined) return null;
  // An answer may have to wait for the page's own frame.
  const drawing = sum(measured, (event) => (event.kind === 'sessionWindow' ? event.work?.view : 0));
  const frame = drawing / Math.max(1, measured.filter(({ kind }) => kind === 'frame').length);
  const expected = link.up.delay.expectedP50 + link.down.delay.expectedP50;
  const { transport, least, share, queue } = TOLERATED_EXCESS;
  const excess = achieved - expected - frame - transport;
  if (excess <= Math.max(least, share * expected) || excess > queue) return null;
  return `its round trip took ${ms(achieved)} on a link of ${ms(expected)}`;
}

/** Every packet has the same delay, all through the match. */
export function isSteady({ base, changes }: LinkPlan): boolean {
  const varies = [base.up, base.down].some(
    ({ jitter, rate, slot, replay, reorder }) => jitter || rate || slot || replay || reorder.share,
  );
  return changes.length === 0 && !varies;
}

/** How the host disturbed a match: one sentence for each player whose timing suffered. */
export function disturbancesOf(plan: MatchPlan, players: readonly ObservedPlayer[]): string[] {
  const planned = everyoneIn(plan);
  return players.flatMap((player, index) => {
    // A guest's own lateness and network are what it is there to show.
    const isGuest = planned[index].browser === 'guest';
    const lateness = isGuest ? undefined : player.page?.lateness;
    const signs = [
      lateThread('its timers', lateness?.timers ?? null, TOLERATED.often),
      lateThread('its frames', lateness?.frames ?? null, TOLERATED.frames),
      lateThread('its simulator', lateness?.simulator ?? null, TOLERATED.often),
      lateProxy(player.link),
      isGuest ? null : longRoundTrip(planned[index], player),
      inflatedWork(planned[index].client.measured, player),
    ].filter((sign) => sign !== null);
    return signs.length > 0 ? [`the host was too busy for ${nameOf(plan, index)}: ${signs.join('; ')}`] : [];
  });
}
