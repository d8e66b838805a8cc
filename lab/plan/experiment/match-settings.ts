import type { GameModule } from '../../../clients/internal.ts';
import {
  type ChosenSettings,
  checkStateSize,
  type Game,
  GameError,
  LiveModel,
  type MatchSettings,
  matchRules,
  matchSettings,
  sizeOfParts,
  snapshotsOf,
} from '../../../engine/internal.ts';
import { formatDuration, parseDuration, parseShare, SettingError } from '../../../netem/index.ts';
import { describeGameError } from '../games/index.ts';
import { LIMITS } from './limits.ts';
import { at, type Path, suggest } from './problem.ts';
import type { CellSettings } from './schema.ts';

/** In ms. */
export interface Timing {
  readonly warmup: number;
  readonly duration: number;
}

export function timingOf(cell: CellSettings): Timing {
  const [warmup, duration] = (['warmup', 'duration'] as const).map((key) => {
    const time = at([key], () => parseDuration(cell[key]));
    if (time <= LIMITS[key]) return time;
    throw new SettingError(`${cell[key]} is too long. The most is ${LIMITS[key] / 60_000}min.`, [key]);
  });
  if (duration === 0) throw new SettingError('Nothing would be measured. Write a time such as 20s.', ['duration']);
  return { warmup, duration };
}

/** Reads a time that counts from the end of the warm-up, and refuses one that never comes. */
export function parseMoment(value: unknown, { duration }: Timing): number {
  const moment = parseDuration(value);
  if (moment < duration) return moment;
  throw new SettingError(`${value} never comes: the duration is ${formatDuration(duration)}. Change one of them.`);
}

/** The share of matches that the relay simulates. */
export function simulatedShare({ relay: { simulate } }: CellSettings): number {
  if (simulate === 'never' || simulate === 'always') return simulate === 'always' ? 1 : 0;
  if (/^[a-z]/i.test(String(simulate))) {
    throw new SettingError(`"${simulate}" is not known. Write never, always, or a share such as 10%.`, [
      'relay',
      'simulate',
    ]);
  }
  return at(['relay', 'simulate'], () => parseShare(simulate));
}

/** Turns a refusal by the engine or the game into one of a setting. */
function refusing<T>(path: Path, run: () => T): T {
  try {
    return run();
  } catch (error) {
    const message = error instanceof Error ? error.message : String(error);
    // A RangeError about a value that was chosen is the user's to mend. Anything else is a fault in the game's code.
    const isRefusal = error instanceof RangeError && path[0] !== 'game';
    const reason = isRefusal ? message : describeGameError({ message, stack: (error as Error | undefined)?.stack });
    throw new SettingError(reason.replace(/\.?$/, '.'), [...path]);
  }
}

const DURATIONS = ['timeout', 'silenceLimit', 'predictionLimit'];

function engineOf({ engine }: CellSettings): ChosenSettings {
  const entries = Object.entries(engine).map(([name, written]) => {
    const value = DURATIONS.includes(name) ? at(['engine', name], () => parseDuration(written)) : written;
    refusing(['engine', name], () => matchSettings({ [name]: value }));
    return [name, value];
  });
  return Object.fromEntries(entries);
}

function checkOptions({ gameOptions }: CellSettings, { game }: GameModule): void {
  for (const [name, value] of Object.entries(gameOptions)) {
    const path = ['gameOptions', name];
    if (!Object.hasOwn(game.options, name)) {
      throw new SettingError(`${game.name} has no option "${name}". ${suggest(name, Object.keys(game.options))}`, path);
    }
    const usual = game.options[name];
    if (typeof value !== typeof usual) {
      throw new SettingError(`${JSON.stringify(value)} does not fit. Write a ${typeof usual}, such as ${usual}.`, path);
    }
  }
}

function countPlayers({ players }: CellSettings, { game, players: range }: GameModule): number {
  const count = typeof players === 'number' ? players : players.length;
  if (!range || (count >= range.min && count <= range.max)) return count;
  throw new SettingError(`${game.name} is for ${range.min} to ${range.max} players, not ${count}.`, ['players']);
}

function checkCosts({ costs }: GameModule, { options, players }: MatchSettings): void {
  if (!costs) return;
  const { step, copy, hash, wave = 0, view = 0, network = 0 } = costs(options, players);
  for (const [name, cost] of Object.entries({ step, copy, hash, wave, view, network })) {
    if (Number.isFinite(cost) && cost >= 0) continue;
    throw new RangeError(`The game's \`costs\` gave ${cost} for ${name}. It must give a time in ms, of 0 or more`);
  }
}

function checkFirstState({ game }: GameModule, settings: MatchSettings): void {
  const { layout, attached } = snapshotsOf(game, settings);
  checkStateSize(4 * layout.wordCount + (attached ? sizeOfFirstParts(game, settings) : 0));
}

function sizeOfFirstParts(game: Game, settings: MatchSettings): number {
  try {
    const model = new LiveModel(game, settings);
    model.release();
    return sizeOfParts(model.snapshot().parts);
  } catch (error) {
    // It will throw in the match too, which fails that cell alone.
    if (error instanceof GameError) return 0;
    throw error;
  }
}

/** What the engine is given for a cell's first match. */
export function settingsOf(
  cell: CellSettings,
  module: GameModule,
  timing: Timing,
): MatchSettings & { endStep: number } {
  checkOptions(cell, module);
  const options = { ...module.game.options, ...cell.gameOptions };
  const chosen = matchSettings({ ...engineOf(cell), players: countPlayers(cell, module), seed: cell.seed, options });
  const settings = { ...chosen, endStep: Math.ceil(((timing.warmup + timing.duration) * chosen.stepRate) / 1000) };
  const named = Object.keys(cell.gameOptions);
  const culprit = named.length === 0 ? ['game'] : ['gameOptions', ...(named.length === 1 ? named : [])];
  refusing(culprit, () => matchRules(module.game, settings));
  refusing(culprit, () => checkFirstState(module, settings));
  refusing(['game'], () => checkCosts(module, settings));
  return settings;
}
