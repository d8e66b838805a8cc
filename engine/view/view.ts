import type { Command } from '../command.ts';
import type { Game, Place } from '../game.ts';
import { LiveModel } from '../live-model.ts';
import { type MatchSettings, stepAt, stepLength } from '../settings.ts';
import type { Snapshot } from '../state/snapshots.ts';
import { type Lesson, learn } from '../waves/lessons.ts';
import { Blend, type Offset } from './blend.ts';

export interface Wave extends Snapshot {
  readonly step: number;
  readonly rewound: boolean;
  readonly lessons?: readonly Lesson[] | undefined;
}

const NONE: readonly never[] = [];
/** Behind a choked simulator the oldest own commands give way. */
const MAX_PENDING = 1024;

/** What the player sees: the latest wave, moved on to this very moment. Nothing here feeds back into the simulation. */
export class View<State = unknown> {
  /** The step of the latest wave. */
  waveStep = 0;
  /** How far each entity was moved by a rollback in the latest frame. */
  corrections: readonly number[] = NONE;
  /**
   * False if nobody looks at the state or the offsets. `corrections` stays the same, but the game's `smooth` and
   * `positions` then run only as far as that needs.
   */
  isSeen = true;
  private readonly model: LiveModel<State>;
  private readonly blend = new Blend();
  private readonly foreignNames = new Map<string, string>();
  private time = 0;
  private wave: Wave | undefined;
  private hasRewound = false;
  private leaps = false;
  /** Own commands that no wave has run yet, by step. The model has the first `applied` of them. */
  private pending: Command[] = [];
  private applied = 0;
  /** The calls of `smooth` that an unseen view has put off. The next wave makes them needless, unless it corrects. */
  private owed: { seconds: number; commands: readonly Command[] }[] = [];

  constructor(
    private readonly game: Game<State>,
    private readonly settings: MatchSettings,
  ) {
    this.model = new LiveModel(game, settings, undefined, { foreignNames: this.foreignNames });
  }

  get state(): State {
    return this.model.state;
  }

  /** Own commands of steps up to this one show. */
  get step(): number {
    return stepAt(this.settings, this.time);
  }

  /** What to add to an entity's position when drawing it. */
  offsetOf(id: number): Offset {
    return this.blend.offsetOf(id);
  }

  addOwn(command: Command): void {
    if (this.pending.push(command) <= MAX_PENDING) return;
    this.pending.shift();
    this.applied = Math.max(0, this.applied - 1);
  }

  removeOwn(sequence: number): void {
    const index = this.pending.findIndex((command) => command.sequence === sequence);
    if (index < 0) return;
    this.pending.splice(index, 1);
    if (index < this.applied) this.applied--;
  }

  handleWave(wave: Wave): void {
    for (const lesson of wave.lessons ?? NONE) learn(lesson, this.game, this.settings, this.foreignNames);
    this.wave = wave;
    this.waveStep = wave.step;
    this.hasRewound ||= wave.rewound;
  }

  /** The next wave goes on from another state. The view stands still until it comes, and does not glide there. */
  leap(): void {
    this.leaps = true;
    this.wave = undefined;
  }

  frame(matchTime: number): void {
    if (this.leaps && !this.wave) return;
    const time = Math.max(this.time, matchTime);
    this.blend.fade(this.isSeen ? time - this.time : Number.POSITIVE_INFINITY);
    if (!this.leaps) this.smoothTo(time);
    this.corrections = NONE;
    if (this.wave) this.correct(this.wave, time);
  }

  release(): void {
    this.model.release();
  }

  private correct(wave: Wave, time: number): void {
    const { blend } = this;
    // Without `smooth` the view guesses nothing, so a wave that only goes forward is motion and no correction.
    const blends = !this.leaps && (this.hasRewound || (this.isSeen && this.game.smooth !== undefined));
    if (blends) {
      blend.beginCorrection();
      this.positions(blend.placeOld);
    }
    this.model.restore(wave, wave.step);
    this.owed = [];
    this.time = wave.step * stepLength(this.settings);
    if (this.pending.length > 0) this.pending = this.pending.filter(({ step }) => step >= wave.step);
    this.applied = 0;
    this.smoothTo(time);
    if (blends) this.positions(blend.placeNew);
    if (blends && this.hasRewound) this.corrections = blend.distances;
    this.wave = undefined;
    this.hasRewound = false;
    this.leaps = false;
  }

  /** Each pending command takes effect at the start of its step, or at once if the view is past that. */
  private smoothTo(time: number): void {
    const lastStep = stepAt(this.settings, time);
    let due: readonly Command[] = NONE;
    while (this.applied < this.pending.length && this.pending[this.applied].step <= lastStep) {
      const command = this.pending[this.applied++];
      const startsAt = command.step * stepLength(this.settings);
      if (startsAt > this.time) {
        this.smoothWith(due, startsAt);
        due = NONE;
      }
      due = [...due, command];
    }
    this.smoothWith(due, time);
  }

  private smoothWith(commands: readonly Command[], until: number): void {
    const seconds = Math.max(0, until - this.time) / 1000;
    if (this.isSeen) this.model.smooth(seconds, commands);
    else this.owed.push({ seconds, commands });
    this.time = Math.max(this.time, until);
  }

  private positions(place: Place): void {
    for (const { seconds, commands } of this.owed) this.model.smooth(seconds, commands);
    this.owed = [];
    this.model.positions(place);
  }
}
