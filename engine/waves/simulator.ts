import type { Game } from '../game.ts';
import { LiveModel } from '../live-model.ts';
import type { EncodedCommand } from '../protocol/log-entry.ts';
import { CommandCodecs } from '../rules.ts';
import type { MatchSettings } from '../settings.ts';
import { Timeline } from '../timeline.ts';
import { EffectBook } from './effect-book.ts';
import { History } from './history.ts';
import type { SimulatorInput, SimulatorOutput } from './messages.ts';

/** One unit of the simulator's work. A host that times the units knows where the CPU goes. */
export type Work = 'rewind' | 'step' | 'snapshot' | 'hash' | 'publish' | 'idle';

/** Sealed states that no other hash has vouched for yet, kept to find the field of a desync. */
const EVIDENCE_STEPS = 128;

/**
 * Predicts the present in waves. The host passes messages to `receive` and calls `advance` until it is idle;
 * messages may come between any two calls.
 */
export class Simulator {
  /** How far the latest rewind went back, and the command that called for it (none: the history's cap). */
  rewindDepth = 0;
  rewindCause: EncodedCommand | undefined;
  /** From a wave's first unit of work until it is published. */
  isInWave = false;
  private readonly model: LiveModel;
  private readonly codecs: CommandCodecs;
  private readonly timeline: Timeline;
  /** Its newest snapshot is the last valid state. */
  private readonly history: History;
  private readonly effects: EffectBook;
  private present = 0;
  private sealed = 0;
  /** The latest state that is sealed and that a clean wave has passed. */
  private final = 0;
  private agreed = 0;
  /** The model was simulated with other commands than are known now. */
  private isStale = false;
  private staleCause: EncodedCommand | undefined;
  private waveRewound = false;
  private isFinished = false;

  /** `ownsThread`: no view or other match runs the game on this thread, so its code can be specialised. */
  constructor(
    game: Game,
    private readonly settings: MatchSettings,
    private readonly output: SimulatorOutput,
    { ownsThread = false }: { ownsThread?: boolean } = {},
  ) {
    this.effects = new EffectBook((effect) => output.effect(effect));
    const emit = (key: string, detail: unknown): void => this.effects.emit(this.model.step, key, detail);
    this.model = new LiveModel(game, settings, emit, ownsThread);
    this.codecs = new CommandCodecs(game);
    this.timeline = new Timeline(settings.players);
    this.history = new History(settings.historySteps + EVIDENCE_STEPS + 1);
    this.history.push(this.model.words, false);
  }

  /** The state that the model holds: the step that runs next. */
  get cursor(): number {
    return this.model.step;
  }

  receive(input: SimulatorInput): void {
    switch (input.kind) {
      case 'add':
      case 'remove':
        if (this.change(input.kind, input.command)) this.invalidate(input.command);
        break;
      case 'present':
        this.present = Math.max(this.present, input.step);
        break;
      case 'seal':
        this.sealed = Math.max(this.sealed, input.step);
        break;
      case 'agreed':
        this.agreed = Math.max(this.agreed, input.step);
        break;
      case 'desync':
        this.giveEvidence();
        break;
      case 'spare':
        this.output.reuse?.(input.words);
        break;
    }
  }

  /** Does one unit of work, and says which. */
  advance(): Work {
    if (this.isFinished) return 'idle';
    const { history, cursor } = this;
    if (this.finalise()) return 'hash';
    if (this.wantsSnapshot()) {
      history.push(this.model.words, this.model.isOver);
      return 'snapshot';
    }
    // Past the cap there are no snapshots, so steps that have been sealed since must be passed again.
    const mustRewind = this.isStale || (history.newest < cursor && history.newest < this.sealed);
    if (mustRewind && !this.isInWave) return this.rewind();
    if (cursor < this.present) return this.step();
    return this.isInWave ? this.publish() : 'idle';
  }

  /** The model itself holds the latest state, so it is copied only once it must move on or be hashed. */
  private wantsSnapshot(): boolean {
    const { cursor } = this;
    const isCleanAndNext = !this.isStale && this.history.newest === cursor - 1;
    const isNeeded = cursor < this.present || cursor <= this.sealed;
    return isCleanAndNext && isNeeded && cursor - this.final <= this.settings.historySteps;
  }

  private change(kind: 'add' | 'remove', encoded: EncodedCommand): boolean {
    if (encoded.step < this.final) return false;
    if (kind === 'remove') return this.timeline.remove(encoded.step, encoded.player, encoded.sequence);
    const command = this.codecs.decode(encoded);
    if (command) this.timeline.add(command);
    return command !== undefined;
  }

  private invalidate(command: EncodedCommand): void {
    if (command.step >= this.cursor) return;
    if (!this.isStale || command.step < this.history.newest) this.staleCause = command;
    this.isStale = true;
    this.history.dropAfter(command.step);
  }

  private rewind(): Work {
    const { newest } = this.history;
    this.rewindDepth = this.cursor - newest;
    this.rewindCause = this.staleCause;
    this.model.updateFrom(this.history.at(newest).words, newest);
    this.isStale = false;
    this.staleCause = undefined;
    this.isInWave = true;
    this.waveRewound = true;
    return 'rewind';
  }

  private step(): Work {
    this.isInWave = true;
    this.effects.beginStep(this.cursor);
    this.model.advance(this.timeline.at(this.cursor));
    return 'step';
  }

  private publish(): Work {
    this.output.wave(this.cursor, this.model.words, this.waveRewound);
    this.effects.settle(this.final);
    this.isInWave = false;
    this.waveRewound = false;
    return 'publish';
  }

  /** Moves the final mark up, and stops at a step that wants a hash. */
  private finalise(): boolean {
    const { history, settings } = this;
    while (this.final < this.sealed && this.final < history.newest) {
      this.effects.confirm(this.final);
      this.timeline.forget(this.final);
      const step = ++this.final;
      history.dropBefore(Math.min(step, Math.max(this.agreed + 1, step - EVIDENCE_STEPS)));
      const { words, isOver } = history.at(step);
      const isLast = isOver || step === settings.endStep;
      if (!isLast && step % settings.hashEvery !== 0) continue;
      if (isLast) this.finish(step, words);
      this.output.hash(step, this.model.layout.hash(words), isLast);
      return true;
    }
    return false;
  }

  /** The view gets the true last state, and what was predicted beyond it is taken back. */
  private finish(step: number, words: Int32Array): void {
    this.isFinished = true;
    this.output.wave(step, words, false);
    this.effects.settle(Number.POSITIVE_INFINITY);
  }

  private giveEvidence(): void {
    const evidence = [];
    for (let step = this.history.oldest; step <= this.final; step++) {
      evidence.push({ step, state: this.model.layout.serialise(this.history.at(step).words) });
    }
    this.output.evidence(evidence);
  }
}
