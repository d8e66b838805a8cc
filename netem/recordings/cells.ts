import Papa from 'papaparse';
import { SettingError } from '../setting-error.ts';

/** By how surely a line that has one is separated by it: a comma may be a decimal mark. */
const DELIMITERS = ['\t', ';', '|', ','];

export function delimiterOf(line: string): string {
  const unquoted = line.replace(/"[^"]*"/g, '');
  return DELIMITERS.find((delimiter) => unquoted.includes(delimiter)) ?? ' ';
}

/** A line's cells, trimmed, without the empty ones at its end. */
export function cellsOf(line: string, delimiter: string): string[] {
  const text = delimiter === ' ' ? line.trim() : line;
  let cells: string[];
  if (text.includes('"')) {
    const padless = delimiter === ' ' ? text.replace(/\s+/g, ' ') : text.replace(/ +"/g, '"');
    cells = new Papa.Parser({ delimiter, newline: '\n' }).parse(padless, 0, false).data[0] ?? [];
  } else cells = text.split(delimiter === ' ' ? /\s+/ : delimiter);
  if (delimiter !== ' ') for (let i = 0; i < cells.length; i++) cells[i] = cells[i].trim();
  while (cells.at(-1) === '') cells.pop();
  return cells;
}

/** A column's text, with each cell's line for messages. */
export interface Column {
  name: string;
  cells: string[];
  lines: number[];
  delimiter: string;
  /** What the table's columns prove, if this one proves nothing. */
  decimalMark: ',' | '.' | null;
}

export function refusal({ name, cells, lines }: Column, row: number, problem: string): SettingError {
  return new SettingError(`Line ${lines[row]}: "${cells[row].slice(0, 60)}" in the column ${name} ${problem}`);
}

const PLAIN = /^[+-]?(?:\d+(?:\.\d*)?|\.\d+)(?:e[+-]?\d+)?$/i;
const COMMA_GROUPS = /^-?[1-9]\d{0,2}(?:,\d{3})+(?:\.\d+)?$/;
const POINT_GROUPS = /^-?[1-9]\d{0,2}(?:\.\d{3})+(?:,\d+)?$/;
const SPACE_GROUPS = /(?<=\d)[\s'’](?=\d{3}(?!\d))/g;

/** Which decimal mark these cells prove, by a number that can be read in only one way. */
export function decimalMarkIn(cells: string[]): ',' | '.' | null {
  for (const cell of cells) {
    if (!/\d[.,]\d/.test(cell)) continue;
    const number = cell.replace(/\s*[a-zµμ]+$/i, '');
    const byComma = COMMA_GROUPS.test(number) || !number.includes(',');
    const byPoint = POINT_GROUPS.test(number) || !number.includes('.');
    // Thousands are marked more than once, or before the other mark.
    const commaFits = byPoint && !/,.*,/.test(number);
    const pointFits = byComma && !/\..*\./.test(number);
    if (commaFits !== pointFits) return commaFits ? ',' : '.';
  }
  return null;
}

function hasDecimalComma(column: Column): boolean {
  const mark = decimalMarkIn(column.cells) ?? column.decimalMark;
  if (mark) return mark === ',';
  // Tables between semicolons come from places where a point marks thousands.
  const row = column.cells.findIndex((cell) => (column.delimiter === ';' ? /\d[.,]\d/ : /\d,\d/).test(cell));
  if (row < 0) return false;
  throw refusal(
    column,
    row,
    'may have a decimal mark or a thousands mark. Save it as CSV with commas and plain numbers.',
  );
}

/** The numbers in `texts`, one for each cell of the column; NaN where a text is none. */
export function numbersOf(column: Column, texts: string[] = column.cells): number[] {
  const decimalComma = hasDecimalComma(column);
  return texts.map((text) => {
    if (PLAIN.test(text) && !(decimalComma && text.includes('.'))) return Number(text);
    let bare = text.replace(SPACE_GROUPS, '').replace('−', '-');
    if (decimalComma) bare = (POINT_GROUPS.test(bare) ? bare.replaceAll('.', '') : bare).replace(',', '.');
    else if (COMMA_GROUPS.test(bare)) bare = bare.replaceAll(',', '');
    return PLAIN.test(bare) ? Number(bare) : Number.NaN;
  });
}
