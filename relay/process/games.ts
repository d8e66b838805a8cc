import { pathToFileURL } from 'node:url';
import type { Game } from '../../engine/index.ts';

/** Imports a bundled game module: its default export has the game as `game`. */
export async function importGame(path: string): Promise<Game> {
  const module: { default?: { game?: Game } } = await import(pathToFileURL(path).href);
  const game = module.default?.game;
  if (!game) throw new RangeError(`the default export of ${path} has no \`game\``);
  return game;
}
