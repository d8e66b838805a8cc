import { median } from 'd3-array';
import { SettingError } from '../setting-error.ts';
import { bareName, millisecondsPer, unitOf } from './header.ts';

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
    const number = cell.replace(/\s*[a-zµμ%]+$/i, '');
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

/** Rounds to microseconds, below which the difference of two large times is noise. */
export function toMicroseconds(ms: number): number {
  return Math.round(ms * 1000) / 1000;
}

const WITH_UNIT = /^(<?)\s*(.*\d)\s*([a-zµμ]*)$/i;

/** In ms, by each cell's unit or else the header's; NaN where a cell is no duration. `<1` is a half. */
export function durationsOf(column: Column, notes: string[]): number[] {
  const parts = column.cells.map((cell) => (/^\d*\.?\d*$/.test(cell) ? null : WITH_UNIT.exec(cell)));
  const numbers = numbersOf(
    column,
    column.cells.map((cell, row) => parts[row]?.[2] ?? cell),
  );
  const unit = unitOf(column.name);
  if (unit === undefined && !parts.some((part) => part?.[3])) {
    if ((median(numbers.filter((number) => number > 0)) ?? 1) < 1) {
      const stem = bareName(column.name).replace(/^\d*$/, 'rtt');
      throw new SettingError(`The column ${column.name} may be in seconds or in ms. Name it ${stem}_s or ${stem}_ms.`);
    }
    notes.push(`The column ${column.name} has no unit, and is read as ms.`);
  }
  return numbers.map((number, row) => {
    const [, below, , ownUnit] = parts[row] ?? [];
    const ms = number * (ownUnit ? (millisecondsPer(ownUnit.toLowerCase()) ?? Number.NaN) : (unit ?? 1));
    return Number.isFinite(ms) ? toMicroseconds(below ? ms / 2 : ms) : Number.NaN;
  });
}
