import type { Command } from './command.ts';
import type { Game } from './game.ts';
import { LiveModel } from './live-model.ts';
import type { EncodedCommand } from './protocol/log-entry.ts';
import { SHOWN_DIFFERENCES } from './replay/verify.ts';
import { CommandCodecs } from './rules.ts';
import type { MatchSettings } from './settings.ts';
import type { FieldDifference } from './state/model.ts';
import { copyOf, type Snapshot } from './state/snapshots.ts';
import { withWatchedWindows } from './state/watched-windows.ts';
import { Timeline } from './timeline.ts';

export interface SyncTest {
  /** Two separate loads of one game, so that state kept in its module is not shared between the runs. */
  readonly straight: Game;
  readonly rolledBack: Game;
  readonly settings: MatchSettings;
  readonly commands: readonly EncodedCommand[];
  readonly steps: number;
  /** How far each rollback goes. */
  readonly depth: number;
}

export interface SyncFault {
  /** The first state that differed. */
  readonly step: number;
  /** Expected is the run that never rolls back. */
  readonly differences: readonly FieldDifference[];
}

export interface SyncOutcome {
  readonly fault: SyncFault | null;
  /** Fewer than asked for after a fault, or if the game ended the match. */
  readonly steps: number;
}

/** Mispredicts and rolls back at every step, and holds every resimulated state against a run that does neither. */
export function syncTest({ straight, rolledBack, settings, commands, steps, depth }: SyncTest): SyncOutcome {
  const reference = new LiveModel(withWatchedWindows(straight), settings);
  const tested = new LiveModel(rolledBack, settings);
  const codecs = new CommandCodecs(straight);
  const decoded = (): Command[] => commands.flatMap((command) => codecs.decode(command) ?? []);
  const [forReference, forTested] = [timelineOf(decoded(), settings), timelineOf(decoded(), settings)];
  const guesses = decoded().filter(({ type }) => type !== 'join' && type !== 'leave');
  const { snapshots } = tested;
  const truth = new Map([[0, copyOf(reference.snapshot())]]);
  // The tested run goes back to parts of its own, which name its own load's classes.
  const own = new Map<number, Snapshot>();
  const faultAt = (step: number): SyncFault | null => {
    const [expected, actual] = [truth.get(step) as Snapshot, tested.snapshot()];
    if (!own.has(step)) own.set(step, { words: expected.words, parts: actual.parts });
    if (snapshots.hash(expected) === snapshots.hash(actual)) return null;
    return { step, differences: snapshots.diff(expected, actual, SHOWN_DIFFERENCES) };
  };

  let fault = faultAt(0);
  for (let step = 0; step < steps && !fault && !reference.isOver; step++) {
    reference.advance(forReference.at(step));
    truth.set(step + 1, copyOf(reference.snapshot()));
    // A command that is predicted and then cancelled must leave no trace either.
    tested.advance(guesses.length > 0 ? [{ ...guesses[step % guesses.length], step }] : []);
    const from = Math.max(0, step + 1 - depth);
    tested.restore(own.get(from) as Snapshot, from);
    for (const kept of [truth, own]) kept.delete(from - 1);
    while (tested.step <= step && !fault) {
      tested.advance(forTested.at(tested.step));
      fault = faultAt(tested.step);
    }
  }
  for (const model of [reference, tested]) model.release();
  return { fault, steps: reference.step };
}

function timelineOf(commands: readonly Command[], { players }: MatchSettings): Timeline {
  const timeline = new Timeline(players);
  for (const command of commands) timeline.add(command);
  return timeline;
}
