import { cellLabel, figureNamed, formatFigure, troubleText } from '../../reports/index.ts';
import { printable } from '../printable.ts';
import { COST_FIGURES, type Limit } from '../tools/limit/search.ts';
import type { Spread } from '../tools/limit/spread.ts';
import { writtenIn } from '../tools/search/range.ts';
import { plainTable } from './summary.ts';

function chanceLine({ unit, vary }: Limit, range: Spread): string {
  const [low, high] = [range.low, range.high].map((value) => writtenIn(unit, value));
  return `The limit lies between ${vary} = ${low} and ${high}: the 99% interval for another seed's, from ${range.flips.length} seeds.`;
}

function findings(limit: Limit): string[] {
  const { outcome, vary, trials, passes, fails } = limit;
  const [low, high] = [trials[0], trials[trials.length - 1]];
  const [passing, failing] = [passes, fails].map((value) => trials.find((trial) => trial.value === value));
  const range = `both ${vary} = ${low.written} and ${high.written}`;
  if (outcome === 'alwaysPasses') return [`No flip in the range: the thresholds hold at ${range}. Try a wider one.`];
  if (outcome === 'alwaysFails') {
    const misses = [low, high].map((trial) => `At ${trial.written}: ${troubleText(trial)}`);
    return [`No flip in the range: the thresholds fail at ${range}.`, ...misses, low.reproduce];
  }
  const stop = trials.find((trial) => trial.outcome === outcome);
  if (stop) {
    const what = outcome === 'desync' ? 'A desync' : 'No verdict';
    return [`${what} at ${vary} = ${stop.written}: ${troubleText(stop)}`, stop.reproduce];
  }
  if (!passing || !failing) return [];
  const side = passing.value < failing.value ? 'up to' : 'down to';
  return [
    ...(limit.range ? [chanceLine(limit, limit.range)] : []),
    `With the file's seed, the thresholds hold ${side} ${vary} = ${passing.written}.`,
    `At ${failing.written} they fail: ${troubleText(failing)}`,
    failing.reproduce,
    ...(limit.range ? [] : ['--seeds 10 shows how far chance moves that.']),
  ];
}

/** Each player's figures at the bottom of the range and at the last value that passes. */
function costTable({ trials, passes }: Limit, width: number): string[] {
  const [low] = trials;
  const limit = trials.find(({ value }) => value === passes);
  if (!limit || limit === low) return [];
  const rows = limit.players.flatMap((metrics, player) =>
    COST_FIGURES.flatMap((name) => {
      const figure = figureNamed(name);
      // When the number of players is what varies, a player may not be there at the bottom.
      const both = [low.players[player]?.[name], metrics[name]];
      return figure
        ? [[`Player ${player}: ${figure.label}`, ...both.map((value) => formatFigure(value, figure.unit))]]
        : [];
    }),
  );
  return [
    '',
    ...plainTable(['What it costs', `at ${low.written}`, `at ${limit.written}`], rows, width - 2).split('\n'),
  ];
}

export function describeLimit(limit: Limit, width: number): string {
  const lines = [...findings(limit).map(printable), ...costTable(limit, width)];
  return [printable(cellLabel(limit)), ...lines.map((line) => line && `  ${line}`)].join('\n');
}
