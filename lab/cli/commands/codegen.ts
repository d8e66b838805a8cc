import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import type { Command } from 'commander';
import { parse } from 'yaml';
import { declarationsOf, type Game, type GameOptions, generateModule } from '../../../engine/internal.ts';
import { InputError } from '../../exit.ts';
import { gamePath, loadBareGame } from '../../plan/games/index.ts';
import { readIfThere } from '../../store/stored-json.ts';
import { repeated } from '../option-values.ts';

const HELP = `
Import the module before the game, in the page and in the Worker. One serves every option that only sizes lists.

Examples:
  zerolag codegen game.ts --out generated.js
  zerolag codegen game.ts --option teams=true > generated.js`;

function optionsOf(game: Game, assignments: readonly string[]): GameOptions {
  return Object.fromEntries(
    assignments.map((assignment) => {
      const [, name = '', text = ''] = /^([^=]*)=(.*)$/.exec(assignment) ?? [];
      const kind = typeof game.options[name];
      const value = kind === 'string' ? text : parse(text, { logLevel: 'silent' });
      if (Object.hasOwn(game.options, name) && typeof value === kind) return [name, value];
      const known = Object.entries(game.options).map(([option, byDefault]) => `${option}=${byDefault}`);
      throw new InputError(`--option ${assignment}: the game's options are like ${known.join(', ') || 'none'}.`);
    }),
  );
}

function codeFor(game: Game, options: GameOptions): string {
  try {
    const { state, commands } = declarationsOf(game, options);
    return generateModule([state, ...commands]);
  } catch (error) {
    throw new InputError(`The game's declarations are refused: ${(error as Error).message}`);
  }
}

/** Replaces only what this command wrote, so that a slip cannot cost the game's source. */
function write(path: string, code: string): void {
  try {
    const earlier = readIfThere(path)?.toString();
    if (earlier && !earlier.includes(code.split('\n', 1)[0])) throw new Error('it holds something else');
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, code);
  } catch (error) {
    throw new InputError(`${path} was not written: ${(error as Error).message}. Choose another --out.`);
  }
}

export function define(command: Command): void {
  command
    .description("Write a game's generated code ahead of time, for pages whose Content Security Policy forbids eval")
    .argument('<game>', 'a module that exports a game, or a built-in game')
    .option('--out <file>', 'the JavaScript module to write (default: standard output)')
    .option(
      '--option <name=value>',
      "one of the game's options, if it changes the declarations; may be repeated",
      repeated,
    )
    .addHelpText('after', HELP)
    .action(async (path: string, { out, option = [] }: { out?: string; option?: string[] }) => {
      const game = await loadBareGame(gamePath(path, '.'));
      const code = codeFor(game, optionsOf(game, option));
      if (out === undefined) process.stdout.write(code);
      else write(out, code);
    });
}
