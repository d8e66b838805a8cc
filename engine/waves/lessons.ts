// A class cannot cross to the page's thread, and a game need not list its own. So when plain state first holds an
// instance of some class, the view is sent the few steps that made it, runs them aside, and sees which class comes of it.
import type { Command } from '../command.ts';
import type { Game } from '../game.ts';
import { LiveModel } from '../live-model.ts';
import type { MatchSettings } from '../settings.ts';
import { classNamesIn } from '../state/attachments.ts';
import { NO_PARTS, type Snapshot } from '../state/snapshots.ts';

export interface Lesson {
  /** Undefined for what `setup` makes. */
  readonly from: (Snapshot & { readonly step: number }) | undefined;
  /** The commands of each step from there. */
  readonly steps: readonly (readonly Command[])[];
  /** What the simulator calls the classes in the state that results. */
  readonly names: readonly string[];
}

/** Follows the simulator's model from snapshot to snapshot. */
export class Teacher {
  private readonly taught: Set<string>;
  private from: { words: Int32Array; parts: Snapshot['parts']; step: number } | undefined;
  private steps: (readonly Command[])[] = [];
  private lessons: Lesson[] | undefined;

  /** Every thread knows the classes with these names already. */
  constructor(listedNames: readonly string[]) {
    this.taught = new Set(listedNames);
  }

  ran(commands: readonly Command[]): void {
    this.steps.push([...commands]);
  }

  /** The model was saved as this, or restored from it. */
  saw({ words, parts }: Snapshot, step: number): void {
    const names = classNamesIn(parts);
    if (names.some((name) => !this.taught.has(name))) {
      for (const name of names) this.taught.add(name);
      this.lessons = [...(this.lessons ?? []), { from: this.from, steps: this.steps, names }];
      this.from = undefined;
    }
    this.from ??= { words: new Int32Array(words.length), parts: NO_PARTS, step };
    this.from.words.set(words);
    this.from.parts = parts;
    this.from.step = step;
    this.steps = [];
  }

  takeLessons(): Lesson[] | undefined {
    const { lessons } = this;
    this.lessons = undefined;
    return lessons;
  }
}

/** Adds to `foreignNames` what this thread calls the lesson's classes. */
export function learn(lesson: Lesson, game: Game, settings: MatchSettings, foreignNames: Map<string, string>): void {
  const model = new LiveModel(game, settings, undefined, { foreignNames });
  if (lesson.from) model.restore(lesson.from, lesson.from.step);
  for (const commands of lesson.steps) model.advance(commands);
  for (const [index, name] of classNamesIn(model.snapshot().parts).entries()) {
    if (!foreignNames.has(lesson.names[index])) foreignNames.set(lesson.names[index], name);
  }
  model.release();
}
