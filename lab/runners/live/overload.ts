import { sum } from 'd3-array';
import type { ClientEvent, Lateness, Span } from '../../../clients/internal.ts';
import type { LinkAchieved } from '../../../netem/index.ts';
import type { MatchPlan } from '../../plan/match-plan.ts';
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
    event.kind === 'simulatorWindow' && event.work && event.from >= from && event.to <= to
      ? event.work.step + event.work.copy + event.work.hash
      : 0,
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

/** How the host disturbed a match: one sentence for each player whose timing suffered. */
export function disturbancesOf(plan: MatchPlan, players: readonly ObservedPlayer[]): string[] {
  return players.flatMap((player, index) => {
    const lateness = player.page?.lateness;
    const signs = [
      lateThread('its timers', lateness?.timers ?? null, TOLERATED.often),
      lateThread('its frames', lateness?.frames ?? null, TOLERATED.frames),
      lateThread('its simulator', lateness?.simulator ?? null, TOLERATED.often),
      lateProxy(player.link),
      inflatedWork(plan.players[index].client.measured, player),
    ].filter((sign) => sign !== null);
    return signs.length > 0 ? [`the host was too busy for player ${index}: ${signs.join('; ')}`] : [];
  });
}
