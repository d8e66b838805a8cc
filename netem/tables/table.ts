// Tables as people and spreadsheets save them: any separator, titles and remarks above, empty rows between.
import { SettingError } from '../setting-error.ts';
import { cellsOf, delimiterOf } from './cells.ts';
import { type Column, decimalMarkIn } from './column.ts';
import { bareName, type Layout, layoutOf, placesOf, type Roles, unitOf } from './header.ts';
import { inFile, readLines } from './lines.ts';

/** Titles and remarks may stand above the table, up to this many lines. */
const MOST_TITLE_LINES = 200;
const MOST_CELL_LINES = 50;
const TOTAL = /^((grand )?totals?|sum|average|mean):?$/i;
export const NO_VALUE =
  /^(|-+|\*|#?n\/?a|nan|null|none|inf|lost|loss|(request )?time(d )?-?out\.?|unreachable|failed)$/i;

export interface Shape {
  delimiter: string;
  names: string[];
  /** The index of the first line of data. */
  start: number;
}

export type Columns<Role extends string> = Partial<Record<Role, Column>>;

/** A spreadsheet's errors, such as `#N/A`, `#DIV/0!` and `#NAME?`, are cells and not remarks. */
const isRemark = (line: string): boolean => /^\s*#(?!N\/A|[A-Z][A-Z/0]*[!?]\s*(?:[,;|\t\d]|$))/i.test(line);
/** It holds nothing, a rule under the header, or Markdown's fence. */
const isEmpty = (line: string): boolean => /^[\s,;|"]*$|^[\s|:+]*[-=]{3}[-=\s|:+]*$|^```\w*$/.test(line);
export const isFilled = (line: string): boolean => !isEmpty(line) && !isRemark(line);
/** A quoted cell goes on in the next line. */
const hasOpenQuote = (line: string): boolean =>
  line.includes('"') && /(?:^|[,;|\t])"/.test(line.replace(/"[^"]*"/g, '_'));
/** Its first cell is a number or a time. */
const startsWithNumber = (line: string): boolean =>
  /^[\s,;|"<]*-?\d[\d.,:/TZ+-]*(e[+-]?\d+)?(ms)?($|[\s,;|"])/i.test(line);

export function namesOf(line: string, delimiter: string): string[] {
  const text = line.replace(/^\s*#\s*(?=[^\s,;|])/, '');
  if (delimiter !== ' ') return cellsOf(text, delimiter);
  // Between spaces, `delay (ms)` is still one name.
  return cellsOf(text.replace(/\s+(?=[([])/g, ''), delimiter);
}

/** Between spaces, `2025-01-31 12:00:00 PM` and `20 ms` are one value each, if the row is too long otherwise. */
export function rowOf(line: string, delimiter: string, width: number): string[] {
  const cells = cellsOf(line, delimiter);
  if (delimiter !== ' ' || cells.length <= width) return cells;
  const joints = /(?<=\d[-/.]\d+[-/.]\d+)\s+(?=\d\d?:\d\d)|(?<=\d)\s+(?=(?:[ap]m|[mµu]?s)(?:\s|$))/gi;
  return cellsOf(line.replace(joints, '\0'), delimiter).map((cell) => cell.replaceAll('\0', ' '));
}

/** The place of a column of numbers or times by which a header is known; undefined if these names are no header. */
type Key = (names: string[]) => number | undefined;

/** The table that this line heads, if it does: a title or a row of data may use the same words. */
function headerAt(lines: string[], index: number, keyOf: Key): Shape | null {
  const below = lines.slice(index + 1, index + MOST_TITLE_LINES).filter(isFilled);
  const isOneValue = (line: string): boolean => rowOf(line, ' ', 1).length === 1 || NO_VALUE.test(line.trim());
  const found = delimiterOf(lines[index]);
  // A lone column has no delimiter: a space in it stands before a unit, and a comma is a decimal mark.
  const delimiter = found === ' ' && below.every(isOneValue) ? '\t' : found;
  const names = namesOf(lines[index], delimiter);
  const key = below.length === 0 || names.some(startsWithNumber) ? undefined : keyOf(names);
  if (key === undefined) return null;
  const row = rowOf(below[0], delimiter, names.length);
  if (below.length > 1 && isUnits(row, names)) {
    const named = names.map((name, place) => (/[^-]/.test(row[place] ?? '') ? `${name} (${row[place]})` : name));
    return { delimiter, names: named, start: lines.indexOf(below[0], index) + 1 };
  }
  const first = row[key] ?? '';
  return /\d/.test(first) || NO_VALUE.test(first) ? { delimiter, names, start: index + 1 } : null;
}

/** A row under the header that gives its units. Dashes alone may be the values of a narrow table. */
function isUnits(row: string[], names: string[]): boolean {
  const isUnit = (cell: string): boolean => cell === '%' || (unitOf(cell) !== undefined && bareName(cell) === '');
  return row.every((cell) => isUnit(cell) || /^-?$/.test(cell)) && (row.some(isUnit) || names.length > 2);
}

/** The index of the first line of numbers; -1 if there is none. A title may begin with a number too, but data goes on. */
export function firstData(lines: string[]): number {
  const filled = [...lines.slice(0, MOST_TITLE_LINES).keys()].filter((index) => isFilled(lines[index]));
  return filled.find((_, at) => filled.slice(at, at + 3).every((index) => startsWithNumber(lines[index]))) ?? -1;
}

/** The nearest header above the data. It may be written as a remark. */
export function findHeader(lines: string[], keyOf: Key): Shape | null {
  const data = firstData(lines);
  const above = lines.slice(0, data < 0 ? MOST_TITLE_LINES : data);
  let found: Shape | null = null;
  for (let index = above.length - 1; index >= 0; index--) {
    // Files that were joined repeat their header, and the first one counts.
    if (found && above[index] === above[found.start - 1]) found.start = index + 1;
    if (!found && !isEmpty(above[index]) && !startsWithNumber(above[index])) found = headerAt(lines, index, keyOf);
  }
  return found;
}

/** Values past the header's last name are left out, unless a comma in a number may have made them. */
class Surplus {
  private readonly shape: Shape;
  private readonly lastRead: number;
  private readonly endings = new Set<string>();
  private rows = 0;
  private first: { line: number; values: number } | null = null;
  private splitFraction = false;

  constructor(shape: Shape, lastRead: number) {
    this.shape = shape;
    this.lastRead = lastRead;
  }

  add(cells: string[], line: number): void {
    this.rows++;
    this.first ??= { line, values: cells.length };
    if (this.shape.delimiter !== ',' || !/^\d/.test(cells[this.lastRead + 1])) return;
    if (this.endings.size < 2) this.endings.add(cells[this.lastRead + 1]);
    this.splitFraction ||= !cells.some((cell) => /^\d+\.\d+$/.test(cell));
  }

  judge(rows: number, notes: string[]): void {
    if (!this.first) return;
    const fact = `Line ${this.first.line} has ${this.first.values} values for ${this.shape.names.length} columns.`;
    const inEveryRow = this.rows === rows && rows > 1;
    const isColumn = this.endings.size === 0 || (inEveryRow && (this.endings.size === 1 || !this.splitFraction));
    if (isColumn) notes.push(`${fact} Values past the last column are left out.`);
    else throw new SettingError(`${fact} If a number has a comma in it, quote it. If not, name every column.`);
  }
}

/** `check` sees each row that has more or fewer values than the header has names. */
export function columnsOf<Role extends string>(
  lines: string[],
  shape: Shape,
  layout: Layout<Role>,
  notes: string[],
  check?: (cells: string[], line: number) => void,
): Columns<Role> {
  const { delimiter, names, start } = shape;
  const numbers: number[] = [];
  const wanted = Object.entries(layout as Record<string, number>).map(([role, place]) => ({
    role,
    place,
    cells: [] as string[],
  }));
  const lastRead = Math.max(...wanted.map(({ place }) => place));
  const surplus = new Surplus(shape, lastRead);
  const opening = lines.slice(start, start + MOST_TITLE_LINES).find(isFilled) ?? '';
  // R numbers its rows in quotes, and gives that column no name.
  const unnamed = /^"1"[\s,;]/.test(opening) && rowOf(opening, delimiter, names.length).length > names.length;
  let shortRows = 0;
  for (let index = start; index < lines.length; index++) {
    if (!isFilled(lines[index]) || lines[index] === lines[start - 1]) continue;
    const number = index + 1;
    let line = lines[index];
    while (index + 1 < lines.length && index - number < MOST_CELL_LINES && hasOpenQuote(line))
      line += ` ${lines[++index]}`;
    const cells = rowOf(line, delimiter, names.length);
    if (TOTAL.test(cells[0])) {
      notes.push(`Line ${number} ("${cells[0]}") sums up the others, and is left out.`);
      continue;
    }
    if (unnamed) cells.shift();
    if (cells.length !== names.length) check?.(cells, number);
    if (cells.length > names.length) surplus.add(cells, number);
    const isShort = cells.length <= lastRead && (delimiter === ' ' || !line.trimEnd().endsWith(delimiter));
    if (isShort && shortRows++ === 0 && index === lines.length - 1 && numbers.length > 0) {
      notes.push(`Line ${number} is cut off, and is left out.`);
      break;
    }
    if (isShort && !/\d/.test(line) && !cells.some((cell) => NO_VALUE.test(cell))) {
      throw new SettingError(`Line ${number} ("${line.trim().slice(0, 60)}") is no row of the table. Start it with #.`);
    }
    numbers.push(number);
    for (const column of wanted) column.cells.push(cells[column.place] ?? '');
  }
  surplus.judge(numbers.length, notes);
  const decimalMark = wanted.map(({ cells }) => decimalMarkIn(cells)).find((mark) => mark !== null) ?? null;
  const table = { lines: numbers, delimiter, decimalMark };
  const columns = wanted.map(({ role, place, cells }) => [role, { ...table, name: names[place], cells }]);
  return Object.fromEntries(columns);
}

/**
 * Hands `read` the columns that have a role, as text. The table must have the role `key`, which holds numbers.
 * `notes` takes what had to be assumed. Throws `SettingError`, with the file's path in front.
 */
export function readTable<Role extends string, Key extends Role, T>(
  path: string,
  roles: Roles<Role>,
  key: Key,
  read: (columns: Columns<Role> & Record<Key, Column>, notes: string[]) => T,
): T {
  return inFile(path, () => {
    const lines = readLines(path);
    const shape = findHeader(lines, (names) => placesOf(names, roles[key])[0]);
    if (!shape) throw new SettingError(`It has no column ${key} with rows below it. Name the columns in a header.`);
    for (const [role, patterns] of Object.entries<RegExp[]>(roles)) {
      const [first, second] = placesOf(shape.names, patterns).map((place) => shape.names[place]);
      if (second) throw new SettingError(`Both "${first}" and "${second}" may be the column ${role}. Rename one.`);
    }
    const notes: string[] = [];
    const columns = columnsOf(lines, shape, layoutOf(shape.names, roles), notes);
    return read(columns as Columns<Role> & Record<Key, Column>, notes);
  });
}
