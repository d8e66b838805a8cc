import { groups, max, range } from 'd3-array';
import type { Interval } from '../results/index.ts';
import type { Overview } from './overview.ts';
import { figureText, isTrusted } from './row.ts';

type Cells = Pick<Overview, 'axes' | 'rows'>;

/** One player's outcome along an axis, with the other axes held. `at` is a position on that axis. */
export interface OutcomeCurve {
  readonly player: number;
  /** The values of the other axes that vary. */
  readonly held: string;
  readonly points: readonly {
    readonly at: number;
    readonly value: number | null;
    readonly interval: Interval | null;
  }[];
}

/** The axes that outcomes can be drawn along: first one player's network, then everyone's, then any other. */
export function lagAxes({ axes }: Cells): number[] {
  const rank = (name: string): number => (/^players\..*network/.test(name) ? 0 : /network|^players/.test(name) ? 1 : 2);
  return [...axes.keys()]
    .filter((axis) => axes[axis].values.length > 1)
    .sort((one, other) => rank(axes[one].name) - rank(axes[other].name));
}

/** The player whose conditions an axis varies, if it is one player's. */
export function subjectOf({ axes }: Cells, axis: number): number | null {
  const named = /^players\.(\d+)\b/.exec(axes[axis].name);
  return named && Number(named[1]);
}

export function outcomeCurves({ axes, rows }: Cells, axis: number, name: string): OutcomeCurve[] {
  const others = [...axes.keys()].filter((other) => other !== axis && axes[other].values.length > 1);
  const players = range(max(rows, ({ outcomes }) => outcomes?.players.length) ?? 0);
  const families = groups(rows, ({ at }) =>
    others.map((other) => `${axes[other].name}=${axes[other].values[at[other]]}`).join(', '),
  );
  return families.flatMap(([held, family]) =>
    players.map((player) => ({
      player,
      held,
      points: family.map((row) => {
        const own = isTrusted(row) ? row.outcomes?.players[player] : undefined;
        return { at: row.at[axis], value: own?.metrics[name] ?? null, interval: own?.intervals[name] ?? null };
      }),
    })),
  );
}

/** What the axis does to one player's chance of winning, as far as the intervals show it. */
export function winningText(cells: Cells, axis: number, { player, held, points }: OutcomeCurve): string | null {
  const { name, values } = cells.axes[axis];
  const known = points.filter(({ value }) => value !== null);
  if (known.length < 2) return null;
  const [first, last] = [known[0], known[known.length - 1]];
  const isApart = ({ interval }: typeof first): boolean =>
    interval !== null &&
    first.interval !== null &&
    (interval[1] < first.interval[0] || interval[0] > first.interval[1]);
  const apart = known.find(isApart);
  const [start, end] = [first, last].map(({ value }) => figureText('winRate', value));
  const course = `${held ? `With ${held}, player` : 'Player'} ${player} wins ${start} of matches where ${name} is ${values[first.at]}, and ${end} at ${values[last.at]}.`;
  return apart
    ? `${course} The intervals first part at ${values[apart.at]}.`
    : `${course} The intervals overlap, so it takes more repeats to show a difference.`;
}
