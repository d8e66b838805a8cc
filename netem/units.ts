import { SettingError } from './setting-error.ts';

interface Quantity {
  noun: string;
  example: string;
  /** Each unit's size, as a fraction so that `0.7%` comes out as the number nearest to 0.007. */
  units: Map<string, [times: number, per: number]>;
}

interface Options {
  /** Allow values below zero. */
  signed?: boolean;
}

function units(...rows: [names: string, times: number, per?: number][]): Quantity['units'] {
  return new Map(rows.flatMap(([names, times, per = 1]) => names.split(' ').map((name) => [name, [times, per]])));
}

const DURATION: Quantity = {
  noun: 'duration',
  example: '80ms or 1.5s',
  units: units(
    ['ns nsec nsecs', 1, 1e6],
    ['us µs μs usec usecs', 1, 1000],
    ['ms msec msecs', 1],
    ['s sec secs', 1000],
    ['m min', 60_000],
    ['h', 3_600_000],
  ),
};

const SHARE: Quantity = { noun: 'share', example: '2% or 0.5%', units: units(['%', 1, 100], ['ppm', 1, 1e6]) };

const PREFIXES = { '': 1, k: 1e3, m: 1e6, g: 1e9, t: 1e12, ki: 2 ** 10, mi: 2 ** 20, gi: 2 ** 30, ti: 2 ** 40 };
const RATE: Quantity = {
  noun: 'rate',
  example: '500kbit or 10mbit',
  units: units(
    ...Object.entries(PREFIXES).flatMap(([prefix, size]): [string, number][] => [
      [`${prefix}bit ${prefix}bit/s`, size],
      [`${prefix}bps`, 8 * size],
    ]),
  ),
};

const NUMBER_AND_UNIT = /^([+-]?(?:\d+(?:\.\d*)?|\.\d+)(?:e[+-]?\d+)?)\s*(.*)$/;

function parseQuantity(value: unknown, { noun, example, units }: Quantity, { signed }: Options): number {
  const text = typeof value === 'string' || typeof value === 'number' ? String(value).trim() : '';
  const match = NUMBER_AND_UNIT.exec(text.toLowerCase());
  if (!match) throw new SettingError(`${JSON.stringify(value)} is not a ${noun}. Write it like ${example}.`);
  const [, digits, unit] = match;
  if (/^,\d/.test(unit)) {
    throw new SettingError(`"${text}" has a comma. Write decimals with a point, and thousands with nothing.`);
  }
  if (unit === '' && Number(digits) === 0) return 0;
  if (unit === '') throw new SettingError(`${text} has no unit, so it is ambiguous. Write it like ${example}.`);
  const size = units.get(unit);
  if (!size) throw new SettingError(`"${unit}" in "${text}" is not a unit of a ${noun}. Write it like ${example}.`);
  const amount = tidy((Number(digits) * size[0]) / size[1]);
  if (!Number.isFinite(amount)) throw new SettingError(`${text} is too large. Write it like ${example}.`);
  if (amount < 0 && !signed) throw new SettingError(`${text} is negative. Use a ${noun} of 0 or more.`);
  return amount;
}

/** Rounds away the noise of binary fractions, so that equal settings are equal numbers. */
export function tidy(value: number): number {
  return Number(value.toPrecision(12));
}

/** `80ms` or `1.5s`, in ms. */
export function parseDuration(value: unknown, options: Options = {}): number {
  return parseQuantity(value, DURATION, options);
}

/** `2%` or `50ppm`, as a fraction. */
export function parseShare(value: unknown, options: Options = {}): number {
  const share = parseQuantity(value, SHARE, options);
  if (Math.abs(share) > 1) throw new SettingError(`${value} is more than all. Use a share from 0% to 100%.`);
  return share;
}

/** `10mbit`, in bit/s. The units are tc's, so `mbps` is megabytes. */
export function parseRate(value: unknown): number {
  return parseQuantity(value, RATE, {});
}

export function formatDuration(ms: number): string {
  return ms >= 10_000 ? `${Number((ms / 1000).toFixed(1))} s` : `${Number(ms.toFixed(3))} ms`;
}

export function formatShare(share: number): string {
  return `${Number((share * 100).toPrecision(3))}%`;
}

export function formatRate(bitsPerSecond: number): string {
  const [size, prefix] = bitsPerSecond >= 1e6 ? [1e6, 'M'] : bitsPerSecond >= 1e3 ? [1e3, 'k'] : [1, ''];
  return `${Number((bitsPerSecond / size).toPrecision(4))} ${prefix}bit/s`;
}

/** Warns of tc's `bps`, which most people read as bits. */
export function rateWarnings(text: string): string[] {
  if (!/bps$/i.test(text.trim())) return [];
  const bits = text.trim().replace(/bps$/i, 'bit').toLowerCase();
  return [`rate ${text} counts bytes, as in tc: it is ${formatRate(parseRate(text))}. For bits, write ${bits}.`];
}
