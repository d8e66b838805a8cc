import { readFileSync } from 'node:fs';
import { packagePath } from '../../package-root.ts';

export const SCAFFOLD = readFileSync(packagePath('lab/tools/init/scaffold/game.ts'), 'utf8');

/** The scaffolded game with a line of code put in after the line that holds `anchor`, and that new line's number. */
export function planted(anchor: string, code: string) {
  const lines = SCAFFOLD.split('\n');
  const index = lines.findIndex((line) => line.includes(anchor));
  if (index < 0) throw new Error(`the scaffold has no line with ${anchor}`);
  lines.splice(index + 1, 0, code);
  return { source: lines.join('\n'), line: index + 2 };
}
