// The search: a coarse look at the whole grid, then finer looks around the leader, while more matches go only to the
// candidates that may still win.
import type { Grid, Point } from './grid.ts';
import { type Candidate, type Goal, isAllowed, type Standing, standingsOf } from './standings.ts';

/** Asks that a point has played this many matches in all. */
export interface Entry {
  readonly point: Point;
  readonly matches: number;
}

export interface Track {
  /** How many more matches the search may play. */
  left(): number;
  /** It may finish only some of them, if time is up. */
  play(entries: readonly Entry[]): Promise<Candidate[]>;
}

/** A candidate starts with this share of the matches, and doubles them while it stays in the race. */
const FIRST_SHARE = 1 / 16;
const FEWEST_MATCHES = 4;
/** The first look takes at most this share of the search, and this many points. */
const FIRST_LOOK = { share: 0.3, points: 27 };
const CHALLENGERS_PER_ROUND = 3;
const RUNNERS_UP = 4;
const LEAST_PROMISE = 0.05;

/** With the two sets of matches that confirm its winner, a quarter of what the whole grid would take, if that is enough. */
export function allowance({ size }: Grid, { matches }: Goal): number {
  return Math.max((size / 4 - 2) * matches, 3 * matches, 40 * FEWEST_MATCHES);
}

function firstParts(grid: Grid, points: number): number {
  let parts = 2;
  while (!grid.isFilledBy(parts) && grid.lattice(parts + 1).length <= points) parts++;
  return grid.lattice(parts).length > FIRST_LOOK.points ? 1 : parts;
}

/** `settled` is false if the matches ran out while a candidate could still win. */
export async function race(grid: Grid, goal: Goal, track: Track): Promise<{ standings: Standing[]; settled: boolean }> {
  const usual = Math.min(goal.matches * FIRST_SHARE, (track.left() * FIRST_LOOK.share) / grid.lattice(2).length);
  const first = Math.max(FEWEST_MATCHES, Math.ceil(usual));
  const candidates = new Map<string, Candidate>();
  const newcomers = (points: readonly Point[]): Entry[] =>
    [...new Map(points.map((point) => [point.join(), point]))].flatMap(([key, point]) =>
      candidates.has(key) ? [] : [{ point, matches: first }],
    );
  const doubled = ({ candidate: { point, matches } }: Standing): Entry[] =>
    matches < goal.matches ? [{ point, matches: Math.min(goal.matches, 2 * matches) }] : [];

  /**
   * Around the leader. Once that is seen, around the runners-up, and around the leader's neighbours that a constraint
   * bars: the edge of what is allowed may lead higher.
   */
  const nextLook = (standings: readonly Standing[], parts: number): Entry[] => {
    const neighbours = grid.around(standings[0].candidate.point, parts);
    if (newcomers(neighbours).length > 0 || !grid.isFilledBy(parts)) return newcomers(neighbours);
    const isNeighbour = ({ candidate }: Standing): boolean =>
      neighbours.some((one) => one.join() === candidate.point.join());
    const centres = standings.filter((one, rank) => (isAllowed(one) ? rank <= RUNNERS_UP : isNeighbour(one)));
    return newcomers(centres.flatMap(({ candidate }) => grid.around(candidate.point, parts)));
  };

  let parts = firstParts(grid, Math.min(FIRST_LOOK.points, (track.left() * FIRST_LOOK.share) / first));
  let wanted = newcomers(grid.lattice(parts));
  let standings: Standing[] = [];
  while (wanted.length > 0 || !grid.isFilledBy(parts)) {
    let left = track.left();
    const afforded = wanted.filter(({ point, matches }) => {
      const cost = matches - (candidates.get(point.join())?.matches ?? 0);
      if (cost > left) return false;
      left -= cost;
      return true;
    });
    const played = await track.play(afforded);
    if (played.length === 0 && wanted.length > 0) return { standings, settled: false };
    for (const candidate of played) candidates.set(candidate.point.join(), candidate);

    standings = standingsOf([...candidates.values()], goal);
    const leader = standings.slice(0, 1).filter(isAllowed);
    const challengers = standings
      .slice(leader.length)
      .filter(({ promise, candidate }) => promise >= LEAST_PROMISE && candidate.matches < goal.matches)
      .sort((one, other) => other.promise / other.candidate.matches - one.promise / one.candidate.matches)
      .slice(0, CHALLENGERS_PER_ROUND);
    if (!grid.isFilledBy(parts)) parts *= 2;
    const unseen = leader.length > 0 ? nextLook(standings, parts) : newcomers(grid.lattice(parts));
    const most = Math.max(...challengers.map(({ candidate }) => candidate.matches));
    // The leader plays on only to stay the measure of the others, or while it may yet miss a constraint.
    const pacing = leader.filter(({ candidate, allowed }) => candidate.matches <= most || allowed < 1);
    wanted = [...pacing.flatMap(doubled), ...challengers.flatMap(doubled), ...unseen];
  }
  return { standings, settled: true };
}
