import type { Game } from '../game.ts';
import { LiveModel } from '../live-model.ts';
import type { EncodedCommand } from '../protocol/log-entry.ts';
import { CommandCodecs } from '../rules.ts';
import { MAX_STEP, type MatchSettings } from '../settings.ts';
import { Packer } from '../state/packer.ts';
import { classesOf } from '../state/plain/classes.ts';
import type { Snapshot } from '../state/snapshots.ts';
import { Timeline } from '../timeline.ts';
import { EffectBook } from './effect-book.ts';
import { History } from './history.ts';
import { Teacher } from './lessons.ts';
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
  private readonly history: History;
  private readonly effects: EffectBook;
  private readonly teacher: Teacher | undefined;
  private readonly packer: Packer;
  /** The snapshot of the state that the model holds, if one was taken. */
  private taken: Snapshot | undefined;
  /** The last valid state up to which the history has all the snapshots that it needs. */
  private passed = 0;
  /** Where the next rewind will go, if late commands keep their pace; and where the last one was for. */
  private likelyRewind = 0;
  private lastRewind = 0;
  private present = 0;
  private sealed = 0;
  /** The latest snapshot that is sealed and that a clean wave has passed. */
  private final = 0;
  private agreed = 0;
  /** The step whose state the relay wants, and the first whose commands are kept although they are final. */
  private donatedStep = 0;
  private heldFrom = MAX_STEP;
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
    this.model = new LiveModel(game, settings, emit, { isPinned: ownsThread });
    this.codecs = new CommandCodecs(game);
    this.timeline = new Timeline(settings.players);
    this.history = new History(settings.historySteps + EVIDENCE_STEPS + 1);
    if (this.model.snapshots.attached?.plain.length) this.teacher = new Teacher(classesOf(game).listedNames);
    this.history.push(0, this.snapshot(), false);
    this.packer = new Packer(game, this.model.snapshots, this.snapshot().parts);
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
      case 'donate':
        this.donatedStep = input.step;
        break;
      case 'hold':
        this.heldFrom = input.step;
        break;
      case 'restore':
        this.output.restored?.(this.goOnFrom(input.step, input.hash, input.state));
        break;
      case 'hush':
        this.effects.hush(input.step);
        break;
      case 'spare':
        this.output.reuse?.(input.words);
        break;
    }
  }

  /** Does one unit of work, and says which. */
  advance(): Work {
    if (this.isFinished) return 'idle';
    const { cursor } = this;
    if (this.finalise()) return 'hash';
    if (this.isPassing() && this.pass()) return 'snapshot';
    // Past the cap there are no snapshots, so steps that have been sealed since must be passed again.
    const mustRewind = this.isStale || (this.passed < cursor && this.passed < this.sealed);
    if (mustRewind && !this.isInWave) return this.rewind();
    if (cursor < this.present) return this.step();
    return this.isInWave ? this.publish() : 'idle';
  }

  release(): void {
    this.model.release();
  }

  private snapshot(): Snapshot {
    if (this.taken) return this.taken;
    this.taken = this.model.snapshot();
    this.teacher?.saw(this.taken, this.cursor);
    return this.taken;
  }

  /** The model itself holds the latest state, so it is copied only once it must move on or be hashed. */
  private isPassing(): boolean {
    const { cursor } = this;
    const isCleanAndNext = !this.isStale && this.passed === cursor - 1;
    const isNeeded = cursor < this.present || cursor <= this.sealed;
    return isCleanAndNext && isNeeded && cursor - this.final <= this.settings.historySteps;
  }

  /** Keeps the model's state if it is needed or worth its cost, and says whether it did. */
  private pass(): boolean {
    const { history, cursor, settings } = this;
    const { isOver } = this.model;
    const isWanted =
      history.isDue(cursor, this.taken !== undefined) ||
      cursor === this.likelyRewind ||
      this.isHashed(cursor, isOver) ||
      cursor - this.final === settings.historySteps;
    if (isWanted && !history.makeRoom(this.final)) return false;
    if (isWanted) history.push(cursor, this.snapshot(), isOver);
    this.passed = cursor;
    return isWanted;
  }

  private isHashed(step: number, isOver: boolean): boolean {
    return isOver || step === this.settings.endStep || step % this.settings.hashEvery === 0;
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
    if (!this.isStale || command.step < this.passed) this.staleCause = command;
    this.isStale = true;
    this.passed = Math.min(this.passed, command.step);
    this.history.dropAfter(command.step);
  }

  private rewind(): Work {
    const { passed, history } = this;
    const snapshot = history.at(history.newest) as Snapshot;
    this.rewindDepth = this.cursor - passed;
    this.rewindCause = this.staleCause;
    this.likelyRewind = passed + Math.max(1, passed - this.lastRewind);
    this.lastRewind = passed;
    this.passed = history.newest;
    this.model.restore(snapshot, history.newest);
    this.teacher?.saw(snapshot, history.newest);
    this.taken = undefined;
    this.isStale = false;
    this.staleCause = undefined;
    this.isInWave = true;
    this.waveRewound = true;
    return 'rewind';
  }

  private step(): Work {
    this.isInWave = true;
    this.effects.beginStep(this.cursor);
    const commands = this.timeline.at(this.cursor);
    this.model.advance(commands);
    this.teacher?.ran(commands);
    this.taken = undefined;
    return 'step';
  }

  private publish(): Work {
    this.output.wave(this.cursor, this.snapshot(), this.waveRewound, this.teacher?.takeLessons());
    this.effects.settle(this.final);
    this.isInWave = false;
    this.waveRewound = false;
    return 'publish';
  }

  /** Moves the final mark up, and stops at a step that wants a hash. */
  private finalise(): boolean {
    const { history, settings } = this;
    for (let step = this.final + 1; step <= this.sealed && step <= history.newest; step++) {
      const snapshot = history.at(step);
      if (!snapshot) continue;
      for (; this.final < step; this.final++) {
        this.effects.confirm(this.final);
        if (this.final < this.heldFrom) this.timeline.forget(this.final);
      }
      history.dropBefore(Math.min(step, Math.max(this.agreed + 1, step - EVIDENCE_STEPS)));
      if (!this.isHashed(step, snapshot.isOver)) continue;
      const isLast = snapshot.isOver || step === settings.endStep;
      if (isLast) this.finish(step, snapshot);
      this.output.hash(step, this.model.snapshots.hash(snapshot), isLast);
      if (step === this.donatedStep) this.output.donated?.(step, isLast ? undefined : this.packer.pack(snapshot));
      return true;
    }
    return false;
  }

  /** The view gets the true last state, and what was predicted beyond it is taken back. */
  private finish(step: number, snapshot: Snapshot): void {
    this.isFinished = true;
    this.release();
    this.output.wave(step, snapshot, false, this.teacher?.takeLessons());
    this.effects.settle(Number.POSITIVE_INFINITY);
  }

  /** False if the state is not the one with that hash. State 0 is asked only of a simulator that still holds it. */
  private goOnFrom(step: number, hash: number, state: Uint8Array): boolean {
    if (step > 0 && !this.isFinished) {
      const snapshot = this.packer.unpack(state, hash);
      if (!snapshot) return false;
      this.model.restore(snapshot, step);
      this.teacher?.saw(snapshot, step);
      this.history.startAt(step, snapshot);
      this.timeline.forgetBefore(step);
      this.effects.hush(this.final);
      this.effects.skipTo(step);
      this.final = this.passed = this.lastRewind = step;
      this.taken = this.staleCause = undefined;
      this.isStale = this.isInWave = this.waveRewound = false;
    }
    this.heldFrom = MAX_STEP;
    return true;
  }

  private giveEvidence(): void {
    const evidence = [];
    for (let step = this.history.oldest; step <= this.final; step++) {
      const snapshot = this.history.at(step);
      if (snapshot) evidence.push({ step, state: this.model.snapshots.toBytes(snapshot) });
    }
    this.output.evidence(evidence);
  }
}
