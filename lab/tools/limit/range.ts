import { parseDuration, parseRate, parseShare, SettingError } from '../../../netem/index.ts';
import { InputError } from '../../exit.ts';

/** How a kind of value is read from the command line, and written into an experiment. */
interface Scale {
  readonly unit: 'ms' | 'fraction' | 'bit/s' | 'number';
  parse(text: string): number;
  write(value: number): string | number;
}

/** In the scale's unit. */
export interface Range extends Scale {
  readonly low: number;
  readonly high: number;
}

/** Without the noise of binary fractions. */
const tidy = (value: number): number => Number(value.toPrecision(12));

function parsePlain(text: string): number {
  if (text.trim() === '' || !Number.isFinite(Number(text))) throw new SettingError(`${text} is not a number.`);
  return Number(text);
}

const SCALES: readonly Scale[] = [
  { unit: 'number', parse: parsePlain, write: tidy },
  { unit: 'ms', parse: (text) => parseDuration(text, { signed: true }), write: (value) => `${tidy(value)}ms` },
  { unit: 'fraction', parse: (text) => parseShare(text, { signed: true }), write: (value) => `${tidy(value * 100)}%` },
  { unit: 'bit/s', parse: parseRate, write: (value) => `${tidy(value / 1000)}kbit` },
];

function tryParse(scale: Scale, text: string): number | undefined {
  try {
    return scale.parse(text);
  } catch (error) {
    if (error instanceof SettingError) return undefined;
    throw error;
  }
}

/** The ends may come in either order. */
export function parseRange(from: string, to: string): Range {
  for (const scale of SCALES) {
    const [one, other] = [tryParse(scale, from), tryParse(scale, to)];
    if (one === undefined || other === undefined) continue;
    if (one === other)
      throw new InputError(`--from ${from} --to ${to}: The range is empty. Give two different values.`);
    return { ...scale, low: Math.min(one, other), high: Math.max(one, other) };
  }
  throw new InputError(
    `--from ${from} --to ${to}: Write both as durations (20ms), shares up to 100% (5%), rates (2mbit) or plain numbers.`,
  );
}

/** How near the two values of an answer are. By default a round number, at most 1/200 of the range. */
export function parsePrecision(range: Range, text: string | undefined): number {
  if (text !== undefined) {
    const precision = tryParse(range, text);
    if (precision !== undefined && precision >= (range.high - range.low) / 1e6) return precision;
    throw new InputError(
      `--precision ${text}: Write it in the unit of --from and --to, and at least a millionth of the range.`,
    );
  }
  const most = (range.high - range.low) / 200;
  const power = 10 ** Math.floor(Math.log10(most));
  return tidy(([5, 2].find((factor) => factor * power <= most) ?? 1) * power);
}

/** The multiple of `precision` that is nearest to the middle; undefined once the two are neighbours. */
export function middleOf(one: number, other: number, precision: number): number | undefined {
  const middle = tidy(Math.round((one + other) / 2 / precision) * precision);
  const between = middle > Math.min(one, other) && middle < Math.max(one, other);
  return between && tidy(Math.abs(other - one)) > precision ? middle : undefined;
}
