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
}

export function refusal({ name, cells, lines }: Column, row: number, problem: string): SettingError {
  return new SettingError(`Line ${lines[row]}: "${cells[row].slice(0, 60)}" in the column ${name} ${problem}`);
}

const PLAIN = /^[+-]?(?:\d+(?:\.\d*)?|\.\d+)(?:e[+-]?\d+)?$/i;
const COMMA_GROUPS = /^-?[1-9]\d{0,2}(?:,\d{3})+(?:\.\d+)?$/;
const POINT_GROUPS = /^-?[1-9]\d{0,2}(?:\.\d{3})+(?:,\d+)?$/;
const SPACE_GROUPS = /(?<=\d)[\s'’](?=\d{3}(?!\d))/g;

/** Whether a comma is a decimal mark in this column. A cell that fits only one reading decides for all. */
function hasDecimalComma(column: Column, texts: string[]): boolean {
  const withComma = texts.filter((text) => /\d,\d/.test(text));
  if (withComma.length === 0) return texts.some((text) => /\.\d{3}\./.test(text) && POINT_GROUPS.test(text));
  if (withComma.some((text) => !COMMA_GROUPS.test(text))) return true;
  if (withComma.some((text) => /,\d+[,.]/.test(text)) || texts.some((text) => /\d\.\d/.test(text))) return false;
  const problem = 'may have a decimal comma or a thousands comma. Save it with a decimal point and no thousands mark.';
  throw refusal(column, texts.indexOf(withComma[0]), problem);
}

/** The numbers in `texts`, one for each cell of the column; NaN where a text is none. */
export function numbersOf(column: Column, texts: string[] = column.cells): number[] {
  const decimalComma = hasDecimalComma(column, texts);
  return texts.map((text) => {
    if (!decimalComma && PLAIN.test(text)) return Number(text);
    let bare = text.replace(SPACE_GROUPS, '').replace('−', '-');
    if (decimalComma) bare = (POINT_GROUPS.test(bare) ? bare.replaceAll('.', '') : bare).replace(',', '.');
    else if (COMMA_GROUPS.test(bare)) bare = bare.replaceAll(',', '');
    return PLAIN.test(bare) ? Number(bare) : Number.NaN;
  });
}
