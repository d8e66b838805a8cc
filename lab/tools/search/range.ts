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
export const tidy = (value: number): number => Number(value.toPrecision(12));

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

export function writtenIn(unit: Scale['unit'], value: number): string | number {
  return SCALES.find((scale) => scale.unit === unit)?.write(value) ?? value;
}

export function tryParse(scale: Scale, text: string): number | undefined {
  try {
    return scale.parse(text);
  } catch (error) {
    if (error instanceof SettingError) return undefined;
    throw error;
  }
}

/** The ends may come in either order. `place` is where they were typed. */
export function parseRange(from: string, to: string, place: string): Range {
  for (const scale of SCALES) {
    const [one, other] = [tryParse(scale, from), tryParse(scale, to)];
    if (one === undefined || other === undefined) continue;
    if (one === other) throw new InputError(`${place}: The range is empty. Give two different values.`);
    return { ...scale, low: Math.min(one, other), high: Math.max(one, other) };
  }
  throw new InputError(
    `${place}: Write both as durations (20ms), shares up to 100% (5%), rates (2mbit) or plain numbers.`,
  );
}

/** The largest of 1, 2, 5, 10, 20 and so on, in any decade, that is at most `most`. */
export function roundStep(most: number): number {
  const power = 10 ** Math.floor(Math.log10(most));
  return tidy(([5, 2].find((factor) => factor * power <= most) ?? 1) * power);
}
