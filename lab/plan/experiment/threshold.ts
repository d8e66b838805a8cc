import { isDeepStrictEqual } from 'node:util';
import { parseDuration, parseShare, SettingError } from '../../../netem/index.ts';
import { type Condition, FIGURES, type Figure, figureNamed, type Params, STATISTICS } from '../../../reports/index.ts';
import { nearest } from './problem.ts';

export interface Threshold {
  /** Such as `cancelRate < 1%`, `worst.cancelRate < 5%` or `players.1.rollbackDepth.p99 <= 3`. */
  readonly expect: string;
  /** A value, or a list of them, for some axes. */
  readonly where: Params;
}

export interface Expectation extends Pick<Condition, 'operator' | 'limit'> {
  readonly figure: Figure;
  /** Whose figure it bounds: that of all players pooled, of the worst, or of the one with this number. */
  readonly of: 'cell' | 'worst' | number;
}

const OTHER_SPELLINGS: Record<string, Condition['operator']> = { '≤': '<=', '≥': '>=', '=': '==' };
const SENTENCE =
  /^(?:players\.(\d+)\.|(worst)\.)?([^\s<>=!≤≥]+)\s*([<>=!]=|[<>=≤≥])\s*(-?(?:\d+(?:\.\d*)?|\.\d+)(?:e-?\d+)?)\s*([^\d\s].*)?$/;

/** Throws `SettingError`. */
export function parseExpectation(text: string): Expectation {
  const [, player, worst, name, sign, digits, unit = ''] = SENTENCE.exec(text.trim()) ?? [];
  if (name === undefined) {
    throw new SettingError(`"${text}" is not a threshold. Write a metric, a comparison and a limit: cancelRate < 1%.`);
  }
  const figure = figureNamed(name);
  if (!figure) throw new SettingError(unknownFigure(name));
  return {
    figure,
    of: player ? Number(player) : worst ? 'worst' : 'cell',
    operator: OTHER_SPELLINGS[sign] ?? (sign as Condition['operator']),
    limit: limitOf(figure, digits, unit),
  };
}

function unknownFigure(name: string): string {
  const names = [...FIGURES.keys()];
  if (figureNamed(`${name}.mean`)) {
    return `${name} is a distribution. Name one of its figures (${STATISTICS.join(', ')}), such as ${name}.p95.`;
  }
  const meant = nearest(name, names);
  return `There is no metric "${name}". ${meant ? `Did you mean "${meant}"?` : 'docs/metrics.md lists them.'}`;
}

/** A bare number is in the metric's own unit, as in `results.json`. */
function limitOf({ name, unit: own }: Figure, digits: string, unit: string): number {
  const amount = Number(digits);
  if (unit === '' && own === 'share' && amount > 1) {
    throw new SettingError(`${name} is a share, which never passes 1. For a percentage, write ${digits}%.`);
  }
  if (unit === '') return amount;
  if (own === 'ms') return parseDuration(digits + unit);
  if (own === 'share') return parseShare(digits + unit);
  const sizes = unitsOf(own);
  if (Object.hasOwn(sizes, unit)) return amount * sizes[unit];
  throw new SettingError(
    `"${unit}" is not a unit of ${name}. Write a plain number${own === 'count' || own === 'number' ? '' : ` (${own})`}.`,
  );
}

function unitsOf(unit: Figure['unit']): Record<string, number> {
  switch (unit) {
    case 'steps':
      return { step: 1, steps: 1 };
    case 'number':
      return { '%': 0.01 };
    case 'ratio':
      return { x: 1, '×': 1 };
    case 'ms/s':
      return { 'ms/s': 1, ms: 1 };
    case 'MiB':
      return { MiB: 1, GiB: 1024, MB: 1e6 / 2 ** 20, GB: 1e9 / 2 ** 20 };
    case 'bytes/s':
      return { 'bytes/s': 1, 'B/s': 1, 'kB/s': 1e3, 'MB/s': 1e6 };
    default:
      return { [unit]: 1 };
  }
}

/** Whether two settings say the same, as `1s` and `1000ms` do. */
function sameValue(one: unknown, other: unknown): boolean {
  if (isDeepStrictEqual(one, other)) return true;
  return [parseDuration, parseShare].some((parse) => {
    try {
      return parse(one) === parse(other);
    } catch {
      return false;
    }
  });
}

/** Whether a setting has the value, or one of the values, that a `where` asks for. */
export function isAmong(value: unknown, wanted: unknown): boolean {
  return sameValue(value, wanted) || (Array.isArray(wanted) && wanted.some((one) => sameValue(value, one)));
}

export function appliesTo({ where }: Threshold, params: Params): boolean {
  return Object.entries(where).every(([axis, wanted]) => Object.hasOwn(params, axis) && isAmong(params[axis], wanted));
}
