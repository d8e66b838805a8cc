import Papa from 'papaparse';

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
