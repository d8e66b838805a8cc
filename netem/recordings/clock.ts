// Dates and times of day as logs and spreadsheets write them. Only the differences between them matter.
const DAY = 86_400_000;

const NUMERIC_DATE = String.raw`\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.](?:\d{4}|\d\d)|20\d{6}`;
/** Any words and numbers as the date, then `20:15:00`. An address such as `fe80:12:34::1` does not fit. */
const WITH_COLONS = String.raw`([^:=]{0,40}?)(?<![\d.a-f])(\d\d?):([0-5]\d)(?::([0-6]\d))?(?!\d|:[\da-f:])`;
/** `20.15.00`, `20-15-00` and `201500` count only after a date in numbers. */
const WITHOUT_COLONS = String.raw`(${NUMERIC_DATE})[T_ -]?(\d\d?)[-.]?([0-5]\d)[-.]?([0-5]\d)(?!\d)`;
const FRACTION = String.raw`(?:[.,](\d+)(?![\d.]))?`;
const HALF_DAY = String.raw`(?:\s?([ap])\.?\s?m\b\.?)?`;
const OFFSET = String.raw`(?:\s?(?:UTC|GMT)?([+-]\d\d):?(\d\d)?(?!\d)|\s?(?:Z|UTC|GMT)\b)?`;
/** As `date` ends: `CET 2026`, or either alone. */
const ZONE_AND_YEAR = String.raw`(?:\s(?:[a-z]{3,5}\s)?20\d\d(?!\d|\spackets)|\s[a-z]{3,4}(?=[\]:]|\s-|$)(?<!ping))?`;
const MOMENT = new RegExp(`^(?:${WITH_COLONS}|${WITHOUT_COLONS})${FRACTION}${HALF_DAY}${OFFSET}${ZONE_AND_YEAR}`, 'i');
/** Chinese, Japanese and Korean put the half of the day before the time. */
const HALF_DAY_BEFORE = /(上午|午前|오전)|下午|午後|오후/;

export interface Moment {
  /** As written; empty if there is none. */
  date: string;
  /** In ms from that day's start; NaN if it has no seconds. */
  time: number;
  /** How many characters it takes. */
  length: number;
}

/** The date and time that a text begins with. */
export function momentAt(text: string): Moment | null {
  const match = MOMENT.exec(text);
  if (!match) return null;
  const [written, hours, minutes, seconds] = match[2] === undefined ? match.slice(5) : match.slice(1);
  const [fraction = '0', after, offsetHours = '+0', offsetMinutes = '0'] = match.slice(9);
  const before = HALF_DAY_BEFORE.exec(written);
  const half = after?.toLowerCase() ?? (before && (before[1] ? 'a' : 'p'));
  const hour = half ? (Number(hours) % 12) + (half === 'p' ? 12 : 0) : Number(hours);
  const offset = Number(offsetHours) * 60 + Number(offsetHours[0] + offsetMinutes);
  const time = ((hour * 60 + Number(minutes) - offset) * 60 + Number(`${seconds}.${fraction}`)) * 1000;
  return { date: written.replace(HALF_DAY_BEFORE, '').trim(), time, length: match[0].length };
}

function startOfDay(date: string, dayFirst: boolean): number {
  const numbers = (/\b(20\d\d)(\d\d)(\d\d)/.exec(date)?.slice(1) ?? date.match(/\d+/g) ?? []).map(Number);
  if (numbers.length !== 3) return Number.NaN;
  const [a, b, c] = numbers;
  const [year, month, day] = a > 31 ? [a, b, c] : dayFirst ? [c, b, a] : [c, a, b];
  return month <= 12 && day <= 31 ? Date.UTC(year < 100 ? 2000 + year : year, month - 1, day) : Number.NaN;
}

/**
 * Of the two ways to read `03/09/2026`, the one that keeps the days closer together. Dates that fit neither, such as
 * those with a month's name, are taken to follow each other.
 */
function startsOfDays(dates: string[]): number[] {
  const spanOf = (days: number[]): number =>
    days.reduce((a, b) => Math.max(a, b)) - days.reduce((a, b) => Math.min(a, b));
  const readings = [true, false].map((dayFirst) => dates.map((date) => startOfDay(date, dayFirst)));
  const [closest] = readings.filter((days) => !days.some(Number.isNaN)).sort((a, b) => spanOf(a) - spanOf(b));
  return closest ?? dates.map((_, index) => index * DAY);
}

/** The moments on one scale, in ms; NaN for those that are missing. */
export function timesOf(moments: (Moment | null)[]): number[] {
  const dates = new Set<string>();
  for (const moment of moments) if (moment?.date) dates.add(moment.date);
  const starts = dates.size > 0 ? startsOfDays([...dates]) : [];
  const days = new Map([...dates].map((date, index) => [date, starts[index]]));
  let last = Number.NEGATIVE_INFINITY;
  return moments.map((moment) => {
    if (!moment || Number.isNaN(moment.time)) return Number.NaN;
    // With no date, the time starts again at midnight.
    const nights = last - moment.time > DAY / 2 ? Math.round((last - moment.time) / DAY) : 0;
    last = moment.time + (days.get(moment.date) ?? nights * DAY);
    return last;
  });
}

export function inWholeSeconds(times: number[]): boolean {
  return times.every((time) => Number.isNaN(time) || time % 1000 === 0);
}

/** Times that follow each other within one whole second, spread evenly over it. */
export function spreadWithinSeconds(times: number[]): number[] {
  const spread = [...times];
  for (let first = 0, end = 1; first < times.length; first = end++) {
    while (times[end] === times[first]) end++;
    for (let index = first; index < end; index++) spread[index] += (1000 * (index - first)) / (end - first);
  }
  return spread;
}
