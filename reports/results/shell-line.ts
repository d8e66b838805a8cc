import { quote } from 'shell-quote';
import type { Cell } from './cell.ts';
import type { Results } from './results.ts';

/** shell-quote alone would also escape the harmless `=` and `,` of `--set` and `--runner`. */
export function shellLine(words: readonly string[]): string {
  return words.map((word) => (/^[\w=,.:/%+-]+$/.test(word) ? word : quote([word]))).join(' ');
}

/** The shell command that runs one cell again. */
export function reproduceCommand(results: Pick<Results, 'command' | 'kind'>, cell: Pick<Cell, 'id'>): string {
  return shellLine(['zerolag', ...results.command, ...(results.kind === 'load' ? [] : ['--cell', cell.id])]);
}
