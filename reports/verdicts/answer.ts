import { extent, max } from 'd3-array';
import type { Axis } from '../overview/axes.ts';
import type { RunHeader } from '../overview/overview.ts';
import { figureIn, figureText, type Row, withInterval } from '../overview/row.ts';
import { cellsOf, counted } from '../overview/wording.ts';

const MOST_VALUES_NAMED = 4;

const EITHER = new Intl.ListFormat('en-GB', { type: 'disjunction' });

/** `network.rtt is 40ms or 160ms and device is desktop`, if such a rule tells some cells from all others. */
function ruleFor(axes: readonly Axis[], some: readonly Row[], others: readonly Row[]): string | null {
  const terms = axes
    .map((axis, index) => ({ ...axis, index, taken: new Set(some.map(({ at }) => at[index])) }))
    .filter(({ taken, index }) => others.some(({ at }) => !taken.has(at[index])));
  if (others.some(({ at }) => terms.every(({ taken, index }) => taken.has(at[index])))) return null;
  const clauses = terms.map(({ name, values, taken }) => {
    const named = values.filter((_, position) => taken.has(position));
    if (named.length <= MOST_VALUES_NAMED) return `${name} is ${EITHER.format(named)}`;
    return Math.max(...taken) - Math.min(...taken) < taken.size
      ? `${name} is from ${named[0]} to ${named.at(-1)}`
      : null;
  });
  return clauses.includes(null) ? null : clauses.join(' and ');
}

function ofLoad(rows: readonly Row[]): string | null {
  const held = rows.filter(({ status, standing }) => status === 'ok' && standing !== 'unplayable');
  const most = max(held, (row) => figureIn(row, 'load.matches'));
  return most === undefined
    ? null
    : `The relay carried up to ${counted(most, 'match', 'matches')} at once in a valid stage that broke no threshold.`;
}

function ofPopulation(rows: readonly Row[]): string | null {
  const rated = rows.filter((row) => row.status === 'ok' && figureIn(row, 'playableRate') !== null);
  const [lowest, highest] = extent(rated, (row) => figureIn(row, 'playableRate'));
  const best = rated.find((row) => figureIn(row, 'playableRate') === highest);
  if (!best) return null;
  const share = `${withInterval('playableRate', highest, best.playableInterval)} of these players' matches are playable`;
  if (lowest === highest) return `${share}.`;
  return `At best, with ${best.label}, ${share}; at worst, ${figureText('playableRate', lowest)}.`;
}

/** Where the game is playable, in one sentence. Null if no cell could be judged. */
export function answerOf(run: RunHeader, axes: readonly Axis[], rows: readonly Row[]): string | null {
  if (run.kind === 'load') return ofLoad(rows);
  if (rows.some(({ hasPopulation }) => hasPopulation))
    return ofPopulation(rows.filter(({ hasPopulation }) => hasPopulation));
  const playable = rows.filter(({ standing }) => standing === 'playable');
  const unplayable = rows.filter(({ standing }) => standing === 'unplayable');
  const where = (such: readonly Row[]): string =>
    rows.length === 1 ? 'here' : `in ${cellsOf(such.length, rows.length)}`;
  if (playable.length === 0) {
    const { what, why } = unplayable[0]?.causes[0] ?? {};
    const cause = rows.length === 1 && (why || what);
    const ending = cause
      ? `: ${cause[0].toLowerCase()}${cause.slice(1)}`
      : unplayable.length < rows.length
        ? ', and no other could be judged.'
        : '.';
    return unplayable.length > 0 ? `The game is unplayable ${where(unplayable)}${ending}` : null;
  }
  const opening = `The game is playable ${where(playable)}`;
  if (unplayable.length === 0) return `${opening}.`;
  const [good, bad] = [playable, unplayable].map((such) =>
    ruleFor(
      axes,
      such,
      rows.filter(({ standing }) => standing !== such[0].standing),
    ),
  );
  return good ? `${opening}: where ${good}.` : `${opening}${bad ? `, and unplayable where ${bad}` : ''}.`;
}
