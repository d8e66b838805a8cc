import { readFileSync, statSync } from 'node:fs';
import { basename, resolve } from 'node:path';
import type { GameModule, PlayerPlan, ScriptLine } from '../../../clients/internal.ts';
import {
  CommandCodecs,
  decodeReplay,
  type MatchSettings,
  matchRules,
  type Replay,
  stepAt,
} from '../../../engine/internal.ts';
import { formatDuration, parseDuration, SettingError } from '../../../netem/index.ts';
import { digestOf } from './digest.ts';
import { LIMITS } from './limits.ts';
import { parseMoment, type Timing } from './match-settings.ts';
import { at, suggest } from './problem.ts';
import type { ScriptSetting } from './schema.ts';

export interface Script {
  /** Its lines, or the seeing bot that decides as it plays. */
  readonly plan: PlayerPlan['script'];
  /** A Playwright script has its bundle, and no lines. */
  readonly code?: string;
  readonly description: string;
  /** Of the plan or the bundle. */
  readonly digest: string;
}

export interface ScriptContext {
  readonly module: GameModule;
  readonly player: number;
  readonly timing: Timing;
  /** In ms. */
  readonly reaction: number;
  readonly baseDir: string;
}

type WrittenLine = Extract<ScriptSetting, unknown[]>[number];

/** Throws `SettingError`. */
export function resolveScript(setting: ScriptSetting | undefined, context: ScriptContext): Script {
  const { plan, description } = planOf(setting ?? Object.keys(context.module.bots)[0] ?? 'idle', context);
  return { plan, description, digest: digestOf(plan) };
}

function planOf(setting: ScriptSetting, context: ScriptContext): Omit<Script, 'digest'> {
  if (typeof setting === 'string') return botOf(setting, context);
  if (Array.isArray(setting)) {
    const lines = setting.map((line, index) => at([index], () => lineOf(line, context)));
    const rest = lines.length > 5 ? [`${lines.length - 5} more`] : [];
    return { plan: lines, description: [...lines.slice(0, 5).map(describeLine), ...rest].join(', ') || 'idle' };
  }
  const player = setting.player ?? context.player;
  const lines = at(['replay'], () =>
    replayedLines(readReplay(resolve(context.baseDir, setting.replay)), player, context),
  );
  return { plan: lines, description: `player ${player} of ${basename(setting.replay)}` };
}

function botOf(name: string, { module: { game, bots }, reaction }: ScriptContext): Omit<Script, 'digest'> {
  const known: GameModule['bots'] = { ...bots, idle: bots.idle ?? [] };
  if (!Object.hasOwn(known, name)) {
    throw new SettingError(`${game.name} has no bot "${name}". ${suggest(name, Object.keys(known))}`);
  }
  const bot = known[name];
  if (typeof bot !== 'function') return { plan: bot, description: name };
  return {
    plan: { name, reaction },
    description: reaction > 0 ? `${name}, reacting in ${formatDuration(reaction)}` : name,
  };
}

function lineOf(line: WrittenLine, { module: { game, randomArgs = {} }, timing }: ScriptContext): ScriptLine {
  const { command, args } = line;
  if (!Object.hasOwn(game.commands, command)) {
    const remedy = suggest(command, Object.keys(game.commands));
    throw new SettingError(`${game.name} has no command "${command}". ${remedy}`, ['command']);
  }
  const read = (key: 'every' | 'at' | 'spread', parse: (value: unknown) => number): number | undefined =>
    line[key] === undefined ? undefined : at([key], () => parse(line[key]));
  const [every, spread] = [read('every', parseDuration), read('spread', parseDuration)];
  const start = read('at', (value) => parseMoment(value, timing));
  if (every === undefined && start === undefined) {
    throw new SettingError(`Nothing says when to issue ${command}. Add "every: 250ms" or "at: 3s".`);
  }
  if (every !== undefined && every < 1)
    throw new SettingError(`${line.every} is too often. The least is 1ms.`, ['every']);
  if (args !== undefined) at(['args'], () => checkArgs(new CommandCodecs(game), command, args));
  else if (!Object.hasOwn(randomArgs, command)) {
    throw new SettingError(
      `Nothing draws the arguments of ${command}. Give "args", or add randomArgs.${command} to the game.`,
    );
  }
  return { command, every, at: start, spread, args };
}

function checkArgs(codecs: CommandCodecs, command: string, args: Record<string, unknown>): void {
  let declared: string[];
  try {
    const decoded = codecs.decode({ ...codecs.encode(command, args), player: 0, sequence: 0, step: 0 });
    if (!decoded) throw new Error('they cannot be read back');
    declared = Object.keys(decoded.args as object);
  } catch (error) {
    throw new SettingError(`These are not arguments of ${command}: ${(error as Error).message}.`);
  }
  const extra = Object.keys(args).find((name) => !declared.includes(name));
  if (extra) throw new SettingError(`${command} has no argument "${extra}". ${suggest(extra, declared)}`, [extra]);
  const missing = declared.filter((name) => !Object.hasOwn(args, name));
  if (missing.length > 0) throw new SettingError(`${command} also takes ${missing.join(', ')}. Give every argument.`);
}

function describeLine({ command, every, at: start }: ScriptLine): string {
  const repeated = every === undefined ? '' : ` every ${formatDuration(every)}`;
  return `${command}${repeated}${start === undefined ? '' : ` ${repeated ? 'from' : 'at'} ${formatDuration(start)}`}`;
}

function readReplay(path: string): Replay {
  try {
    if (statSync(path).size > LIMITS.replayBytes) throw new Error('it is over 100 MiB');
    return decodeReplay(readFileSync(path));
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    const cause = code === 'ENOENT' ? 'does not exist' : `cannot be read as a replay (${message})`;
    throw new SettingError(`${path} ${cause}. Name a .replay file from a run's cells/ folder.`);
  }
}

function replayedLines(replay: Replay, player: number, { module: { game }, timing }: ScriptContext): ScriptLine[] {
  if (!hasDeclarationsOf(replay, game)) {
    throw new SettingError(
      `It is a match of ${replay.game} with other declarations than ${game.name} has. Record it again.`,
    );
  }
  if (player >= replay.settings.players) {
    throw new SettingError(`It has ${replay.settings.players} players, so no player ${player}. Add "player: 0".`);
  }
  return issuedLines(replay, player, game, timing.warmup).filter((line) => (line.at ?? 0) < timing.duration);
}

/** A player's commands at the match times at which they were issued, whatever became of them. */
export function issuedLines(replay: Replay, player: number, game: GameModule['game'], warmup: number): ScriptLine[] {
  const codecs = new CommandCodecs(game);
  const sighted = replay.players[player]?.sightings.map(({ at, command }) => ({ ...command, at })) ?? [];
  const lines = new Map<number, ScriptLine>();
  // The author's sightings have the step it asked for, and the commands that were lost. A relay's replay has only the log.
  for (const encoded of [...sighted, ...replay.log]) {
    const command = encoded.player === player ? codecs.decode(encoded) : undefined;
    if (!command || !Object.hasOwn(game.commands, command.type) || lines.has(command.sequence)) continue;
    const start = issueTime(encoded, replay.settings) - warmup;
    lines.set(command.sequence, { command: command.type, at: start, args: command.args });
  }
  return [...lines].sort(([one], [other]) => one - other).map(([, line]) => line);
}

/** The middle of the step, which a small error of the clock does not move into the next. */
function issueTime({ step, at }: { step: number; at?: number }, settings: MatchSettings): number {
  // Under `auto` the step does not say how long the delay was.
  const issuedIn =
    settings.autoInputDelay === undefined || at === undefined ? step - settings.inputDelay : stepAt(settings, at);
  return (Math.max(0, issuedIn + 0.5) * 1000) / settings.stepRate;
}

function hasDeclarationsOf(replay: Replay, game: GameModule['game']): boolean {
  try {
    return matchRules(game, replay.settings).fingerprint === replay.fingerprint;
  } catch {
    return false;
  }
}
