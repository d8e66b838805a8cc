import {
  type Bot,
  CommandCodecs,
  createRandom,
  type GameModule,
  type MatchSettings,
  mixHash,
  optionsOf,
  type Scene,
  stepLength,
} from '../../engine/internal.ts';
import type { BotPlan, PlayerPlan } from './player-plan.ts';
import { botError, type ScriptedCommand } from './script.ts';

/** More than this in one look is a loop gone wrong, which would fill the memory before it is found to hang. */
const MOST_COMMANDS_A_LOOK = 1000;

/** In ms, until the relay has named the step rate. */
const RETRY = 10;

/** Hosts one of a game's seeing bots. It has no clock: it is shown scenes, and says when each command is due. */
export class SeeingBot {
  /** With frames off, the match time of its next look. */
  looksAt = Number.POSITIVE_INFINITY;
  private readonly codecs: CommandCodecs;
  private decide: ReturnType<Bot> | undefined;

  constructor(
    private readonly module: GameModule,
    private readonly plan: PlayerPlan,
    private readonly bot: BotPlan,
  ) {
    this.codecs = new CommandCodecs(module.game);
    if (plan.device.frameRate === 0) this.looksAt = 0;
  }

  /** True once a step, in its middle: by then the step's wave has come, and a command still belongs to the step. */
  isDueWithoutFrame(at: number, settings: MatchSettings | undefined): boolean {
    if (at < this.looksAt) return false;
    const length = settings ? stepLength(settings) : RETRY;
    this.looksAt = (Math.floor(at / length + 0.5) + 0.5) * length;
    return true;
  }

  /** What the bot does about this scene, at match time `at`. As with a script, nothing is due after the end. */
  look(scene: Scene<unknown>, at: number, settings: MatchSettings): ScriptedCommand[] {
    const { player, seed, measured } = this.plan;
    const dueAt = at + this.bot.reaction;
    const commands: ScriptedCommand[] = [];
    if (dueAt >= measured.to) return commands;
    const issue = (command: string, args: unknown): void => {
      if (commands.push({ at: dueAt, command, args: this.copied(command, args) }) <= MOST_COMMANDS_A_LOOK) return;
      throw new RangeError(`it issued more than ${MOST_COMMANDS_A_LOOK} commands in one frame`);
    };
    try {
      this.decide ??= this.create(settings);
      const returned: unknown = this.decide(scene, issue, at);
      if (returned instanceof Promise) throw new TypeError('a bot cannot be async: it acts on the frame that it sees');
    } catch (error) {
      const what = `the bot "${this.bot.name}" failed for player ${player} at ${Math.round(at)} ms with seed ${seed}`;
      throw botError(what, error);
    }
    return commands;
  }

  private create({ players, options, stepRate }: MatchSettings): ReturnType<Bot> {
    const { module, plan, bot } = this;
    const decide = (module.bots[bot.name] as Bot)({
      player: plan.player,
      players,
      options: optionsOf(module.game, options),
      stepRate,
      reaction: bot.reaction,
      random: createRandom(mixHash(mixHash(4, plan.seed), plan.player)),
    });
    if (typeof decide === 'function') return decide;
    throw new TypeError('a bot must return the function that sees each frame: () => (scene, issue, now) => { … }');
  }

  /** Wrong arguments throw at the bot's own line, and what it changes later does not reach a command that waits. */
  private copied(command: string, args: unknown): unknown {
    return this.codecs.decode({ ...this.codecs.encode(command, args), player: 0, sequence: 0, step: 0 })?.args;
  }
}
