import {
  CommandCodecs,
  createRandom,
  type GameModule,
  mixHash,
  type Random,
  type ScriptLine,
} from '../../engine/internal.ts';
import { isSeeing, type PlayerPlan, type Span } from './player-plan.ts';

export interface ScriptedCommand {
  /** In match time. */
  readonly at: number;
  readonly command: string;
  readonly args: unknown;
}

/** All that a schedule issues in a match, in order. It depends on the seed alone, never on how the match goes. */
export function scheduleScript(module: GameModule, { script, seed, player, measured }: PlayerPlan): ScriptedCommand[] {
  if (isSeeing(script)) return [];
  const codecs = new CommandCodecs(module.game);
  const scheduled = script.flatMap((line, index) => {
    const lineSeed = mixHash(mixHash(mixHash(1, seed), player), index);
    const argsRandom = createRandom(mixHash(lineSeed, 1));
    return timesOf(line, measured, createRandom(lineSeed)).map((at) => {
      const { command } = line;
      try {
        const args = line.args ?? module.randomArgs?.[command]?.(argsRandom, { at, player });
        codecs.encode(command, args);
        return { at, command, args };
      } catch (error) {
        // A script is drawn before the first step, so its fault is placed by the time.
        throw botError(
          `the bot's "${command}" failed for player ${player} at ${Math.round(at)} ms with seed ${seed}`,
          error,
        );
      }
    });
  });
  return scheduled.sort((a, b) => a.at - b.at);
}

export function botError(what: string, cause: unknown): Error {
  const error = new Error(`${what}: ${String(cause)}`, { cause });
  // As in a GameError, the stack that leads to the game's own line is the useful one.
  if (cause instanceof Error) error.stack = `${error.message}\n${cause.stack}`;
  return error;
}

function timesOf({ every, at, spread = 0 }: ScriptLine, { from, to }: Span, random: Random): number[] {
  const isInMatch = (time: number): boolean => time >= 0 && time < to;
  if (every === undefined) return [from + (at ?? 0)].filter(isInMatch);
  // Periods are laid from the end of the warm-up, so that the measured time holds a whole number of commands.
  const phase = at ?? random.fraction() * Math.max(0, every - spread) - Math.ceil(from / every) * every;
  const count = Math.max(0, Math.ceil((to - from - phase) / every));
  const times = Array.from({ length: count }, (_, index) => from + phase + index * every + random.fraction() * spread);
  return times.filter(isInMatch);
}
