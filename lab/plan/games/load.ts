import { pathToFileURL } from 'node:url';
import { z } from 'zod';
import type { Game, GameModule } from '../../../engine/internal.ts';
import { InputError } from '../../exit.ts';
import { Cleanup } from '../../host/cleanup.ts';
import { bundleMappedGame, writeMappedGame } from './bundle.ts';
import { describeGameError } from './game-error.ts';

const callable = z.custom((value) => typeof value === 'function', 'expected a function');
const channel = z.enum(['allCost', 'stateUpdate', 'reliable']);
const scriptLine = z.object({
  command: z.string(),
  every: z.number().min(1).optional(),
  at: z.number().optional(),
  spread: z.number().min(0).optional(),
  args: z.unknown().optional(),
});

/** A module is not type-checked before it is bundled, so its shape is checked here. */
const moduleSchema = z.object({
  game: z.object({
    name: z.string().min(1),
    options: z.record(z.string(), z.union([z.number(), z.boolean(), z.string()])),
    commands: z.record(
      z.string(),
      z.object({ channel, downChannel: channel, late: z.enum(['cancel', 'executeLater']) }),
    ),
    init: callable.optional(),
    state: callable,
    setup: callable,
    step: callable,
  }),
  players: z.object({ min: z.int().min(1), max: z.int().min(1) }).optional(),
  bots: z.record(
    z.string(),
    z.union([z.array(scriptLine), z.function()], { error: 'expected a list of lines, or a function' }),
  ),
  randomArgs: z.record(z.string(), callable).default({}),
  outcomes: callable.optional(),
  costs: callable.optional(),
  draw: callable.optional(),
  control: callable.optional(),
});

type Exports = Readonly<Record<string, unknown>>;

/** By the bundle's text: an edited game is loaded anew, and an unchanged one keeps its optimised code. */
const loaded = new Map<string, Exports>();

/**
 * Bundles a game's module, imports it and awaits its `init`. Throws `InputError` if it does not build, load or have the right shape.
 * A `fresh` one shares no variable with any other load.
 */
export async function loadGame(path: string, options?: { fresh?: boolean }): Promise<GameModule> {
  return loadBundledGame(path, await bundleMappedGame(path), options);
}

/** The same, for a caller who keeps the bundle. */
export async function loadBundledGame(path: string, bundle: string, { fresh = false } = {}): Promise<GameModule> {
  const module = checkedModule(path, (await exportsOf(path, bundle, fresh ? new Map() : loaded)).default);
  await loading(path, async () => module.game.init?.());
  return module;
}

/** The game that a file exports under any name, with or without the bots that only the lab needs. */
export async function loadBareGame(path: string): Promise<Game> {
  const exported = Object.values(await exportsOf(path, await bundleMappedGame(path), loaded));
  const candidates = new Set(exported.flatMap((value) => [value, (value as Partial<GameModule> | null)?.game]));
  const games = [...candidates].filter((value) => moduleSchema.shape.game.safeParse(value).success);
  if (games.length !== 1)
    throw new InputError(`${path} exports ${games.length} games: it must export one, made by \`defineGame\`.`);
  const game = games[0] as Game;
  await loading(path, async () => game.init?.());
  return game;
}

async function exportsOf(path: string, bundle: string, cache: Map<string, Exports>): Promise<Exports> {
  const exported =
    cache.get(bundle) ??
    (await Cleanup.after(async (cleanup) => {
      const file = await writeMappedGame(bundle, cleanup);
      return loading<Exports>(path, () => import(pathToFileURL(file).href));
    }));
  cache.set(bundle, exported);
  return exported;
}

async function loading<Result>(path: string, run: () => Promise<Result>): Promise<Result> {
  process.setSourceMapsEnabled(true);
  try {
    return await run();
  } catch (error) {
    const thrown = describeGameError({ message: String(error), stack: (error as Error | undefined)?.stack });
    throw new InputError(`the game ${path} threw while loading: ${thrown}`);
  }
}

function checkedModule(path: string, exported: unknown): GameModule {
  if (!z.object({ game: z.object({}) }).safeParse(exported).success) {
    const cause = exported === undefined ? 'it has no default export' : 'its default export holds no `game`';
    const remedy = 'End it with `export default defineGameModule({ game, bots })`.';
    throw new InputError(`${path} is not a game's module: ${cause}. ${remedy}`);
  }
  const parsed = moduleSchema.safeParse(exported);
  if (!parsed.success) throw new InputError(`${path} is not a game's module:\n${z.prettifyError(parsed.error)}`);
  const { game, bots, randomArgs } = parsed.data;
  for (const [bot, lines] of Object.entries(bots)) {
    if (!Array.isArray(lines)) continue;
    const unknown = lines.find(({ command }) => !Object.hasOwn(game.commands, command));
    if (unknown) throw new InputError(`${path}: the bot "${bot}" issues "${unknown.command}", which is not declared`);
    const undrawn = lines.find(
      ({ command, args }) => args === undefined && !Object.hasOwn(randomArgs, command),
    )?.command;
    if (undrawn) throw new InputError(`${path}: add randomArgs.${undrawn}, which draws that command's arguments`);
  }
  return exported as GameModule;
}
