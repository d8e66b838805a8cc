import { SettingError } from '../setting-error.ts';
import { type Column, cellsOf, decimalMarkIn, delimiterOf, numbersOf, refusal } from './cells.ts';
import { type Layout, layoutOf, unitOf } from './header.ts';
import { type Columns, probesOf } from './probes.ts';
import { noProbe, type Reading } from './recording.ts';
import { NO_ANSWER } from './times.ts';

/** Titles and remarks may stand above the table, up to this many lines. */
const MOST_TITLE_LINES = 200;
const NAME_THE_COLUMNS = 'Name the columns in a header, such as time_ms,rtt_ms.';

interface Shape {
  delimiter: string;
  names: string[];
  layout: Layout;
  /** The index of the first line of data. */
  start: number;
}

/** A spreadsheet's errors, such as `#N/A`, `#DIV/0!` and `#NAME?`, are cells and not remarks. */
const isRemark = (line: string): boolean => /^\s*#(?!N\/A|[A-Z][A-Z/0]*[!?]\s*(?:[,;|\t\d]|$))/i.test(line);
const isEmpty = (line: string): boolean => /^[\s,;|"]*$/.test(line);
/** Its first cell is a number or a time. */
const startsWithNumber = (line: string): boolean =>
  /^[\s,;|"<]*-?\d[\d.,:TZ+-]*(e[+-]?\d+)?(ms)?($|[\s,;|"])/i.test(line);

function namesOf(line: string, delimiter: string): string[] {
  const text = line.replace(/^\s*#\s*/, '');
  if (delimiter !== ' ') return cellsOf(text, delimiter);
  // Between spaces, `delay (ms)` is still one name.
  return cellsOf(text.replace(/\s+(?=[([])/g, ''), delimiter);
}

/** The table that this line heads, if it does: a title or a row of data may use the same words. */
function headerAt(lines: string[], index: number): Shape | null {
  const below = lines.slice(index + 1, index + MOST_TITLE_LINES).filter((line) => !isEmpty(line) && !isRemark(line));
  const isOneValue = (cells: string[]): boolean => cells.length === 1 || unitOf(cells[1]) !== undefined;
  const found = delimiterOf(lines[index]);
  // A lone column has no delimiter: a space in it stands before a unit, and a comma is a decimal mark.
  const delimiter = found === ' ' && below.every((line) => isOneValue(cellsOf(line, ' '))) ? '\t' : found;
  const names = namesOf(lines[index], delimiter);
  const layout = below.length === 0 || names.some(startsWithNumber) ? null : layoutOf(names);
  if (!layout) return null;
  const first = cellsOf(below[0], delimiter)[layout.sent ?? layout.rtt ?? 0] ?? '';
  return /\d/.test(first) || NO_ANSWER.test(first) ? { delimiter, names, layout, start: index + 1 } : null;
}

function headerlessAt(lines: string[], start: number): Shape {
  const delimiter = delimiterOf(lines[start]);
  const width = cellsOf(lines[start], delimiter).length;
  const above = lines.slice(0, start).findLast((line) => !isEmpty(line) && !isRemark(line));
  if (width > 1 && above !== undefined && namesOf(above, delimiter).length === width) {
    throw new SettingError(
      `None of the columns "${above.trim().slice(0, 120)}" is a round trip. Name that one rtt_ms, in the line right above the data.`,
    );
  }
  if (width === 1) return { delimiter, names: ['1'], layout: { rtt: 0 }, start };
  if (width === 2) return { delimiter, names: ['1', '2'], layout: { sent: 0, rtt: 1 }, start };
  const [sent, received, rtt] = cellsOf(lines[start], delimiter).map(Number);
  if (!(Math.abs(received - sent - rtt) <= 1)) {
    throw new SettingError(`Line ${start + 1} has ${width} columns. ${NAME_THE_COLUMNS}`);
  }
  return { delimiter, names: Array.from({ length: width }, (_, i) => `${i + 1}`), layout: { sent: 0, rtt: 2 }, start };
}

function shapeOf(lines: string[]): Shape & { named: boolean } {
  const filled = [...lines.slice(0, MOST_TITLE_LINES).keys()].filter((index) => !isEmpty(lines[index]));
  const isData = (index: number): boolean => startsWithNumber(lines[index]);
  // A title may begin with a number too, but data goes on doing so.
  const start = filled.find((_, at) => filled.slice(at, at + 3).every(isData)) ?? MOST_TITLE_LINES;
  for (const index of filled.filter((line) => line < start && !isData(line)).reverse()) {
    const shape = headerAt(lines, index);
    if (shape) return { ...shape, named: true };
  }
  const first = filled.find(isData);
  if (first === undefined) throw noProbe();
  return { ...headerlessAt(lines, first), named: false };
}

/** Between spaces, a missing value moves the rest of its row. The row's own times then disagree with its round trip. */
function isShifted(cells: string[], { layout: { sent, received, rtt }, names }: Shape): boolean {
  if (sent === undefined || received === undefined || rtt === undefined) return false;
  const ms = (column: number): number => Number(cells[column]) * (unitOf(names[column]) ?? Number.NaN);
  return Math.abs(ms(received) - ms(sent) - ms(rtt)) > 2;
}

function columnsOf(lines: string[], shape: Shape): Columns {
  const { delimiter, names, layout, start } = shape;
  const numbers: number[] = [];
  const wanted = Object.entries(layout).map(([role, place]) => ({ role, place, cells: [] as string[] }));
  for (let index = start; index < lines.length; index++) {
    const line = lines[index];
    if (isEmpty(line) || isRemark(line) || line === lines[start - 1]) continue;
    const cells = cellsOf(line, delimiter);
    if (cells.length > names.length) {
      throw new SettingError(
        `Line ${index + 1} has ${cells.length} values for ${names.length} columns. ` +
          `Use one separator throughout, and quote values that contain it. ${NAME_THE_COLUMNS}`,
      );
    }
    if (delimiter === ' ' && cells.length < names.length && isShifted(cells, shape)) {
      throw new SettingError(`Line ${index + 1} lacks a value, which moves the others. Write - in its place.`);
    }
    numbers.push(index + 1);
    for (const column of wanted) column.cells.push(cells[column.place] ?? '');
  }
  const decimalMark = wanted.map(({ cells }) => decimalMarkIn(cells)).find((mark) => mark !== null) ?? null;
  const table = { lines: numbers, delimiter, decimalMark };
  return Object.fromEntries(wanted.map(({ role, place, cells }) => [role, { ...table, name: names[place], cells }]));
}

/** A lone column of whole numbers that never fall is a Mahimahi trace. Null if it looks like round trips instead. */
function capacityOf(column: Column): Reading | null {
  const times = numbersOf(column);
  const faulty = (time: number, row: number): boolean => !Number.isInteger(time) || time < (times[row - 1] ?? 0);
  const faults = times.filter(faulty).length;
  const rises = times.filter((time, row) => time > times[row - 1]).length;
  if (faults > 0 && rises < 10 * faults) return null;
  if (faults > 0) {
    const problem = 'does not fit a Mahimahi trace, whose times are whole ms in rising order. Mend or remove the line.';
    throw refusal(column, times.findIndex(faulty), problem);
  }
  if (times[times.length - 1] === 0)
    throw refusal(column, times.length - 1, 'ends a trace that lasts no time. Add later times.');
  return { kind: 'capacity', opportunities: times };
}

/** Reads a table of round trips or a Mahimahi trace. */
export function readTable(lines: string[]): Reading {
  const shape = shapeOf(lines);
  const columns = columnsOf(lines, shape);
  const lone = !shape.named && shape.names.length === 1 && columns.rtt;
  return (lone && capacityOf(lone)) || probesOf(columns);
}
