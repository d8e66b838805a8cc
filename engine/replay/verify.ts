import type { Game } from '../game.ts';
import { LinearRun } from '../linear-run.ts';
import type { FieldDifference } from '../state/model.ts';
import type { Evidence, Replay } from './replay.ts';

export interface Desync {
  readonly player: number;
  /** The first state known to be wrong. It is the very first if `lastGoodStep` is the one before it. */
  readonly step: number;
  readonly lastGoodStep: number;
  /** Expected is the linear replay's value, actual the client's. Empty without the client's states. */
  readonly differences: readonly FieldDifference[];
}

export interface Verification {
  /** The last state: where the match ended, or as far as the log and hashes go. */
  readonly finalStep: number;
  readonly finalHash: number;
  /** How many of the clients' hashes were compared. */
  readonly checks: number;
  /** The earliest of any player. */
  readonly desync: Desync | null;
}

/** Is told the true course of a match. */
export interface ReplayWatcher {
  onEffect(key: string, detail?: unknown): void;
  onLastState(state: unknown, step: number): void;
}

/** The most fields that a report of a difference names. */
export const SHOWN_DIFFERENCES = 8;

/** A run at step 0 that holds every command of the log that runs. */
export function canonicalRun<State>(
  game: Game<State>,
  { settings, log }: Pick<Replay, 'settings' | 'log'>,
  onEffect?: ReplayWatcher['onEffect'],
): LinearRun<State> {
  const run = new LinearRun(game, settings, onEffect);
  for (const entry of log) if (entry.verdict !== 'cancelled') run.add(entry);
  return run;
}

export function lastStepOf({ settings, log, players }: Replay): number {
  const hashed = players.map(({ hashes }) => hashes.at(-1)?.step ?? 0);
  return settings.endStep ?? log.reduce((last, { step }) => Math.max(last, step), Math.max(0, ...hashed));
}

/** Plays the log linearly, and holds each client's hashes and evidence against it. */
export function verifyReplay(
  game: Game,
  replay: Replay,
  evidence: readonly Evidence[] = [],
  watcher?: ReplayWatcher,
): Verification {
  const run = canonicalRun(game, replay, watcher?.onEffect);
  const witnesses = replay.players.map(({ hashes }, player) => ({
    player,
    hashes: new Map(hashes.map(({ step, hash }) => [step, hash])),
    states: new Map(evidence[player]?.map(({ step, state }) => [step, state])),
    lastGoodStep: 0,
  }));
  let checks = 0;
  let desync: Desync | null = null;
  for (const lastStep = lastStepOf(replay); run.step < lastStep && !run.isOver; ) {
    run.advance();
    const { step } = run;
    let hash: number | undefined;
    for (const witness of witnesses) {
      const reported = witness.hashes.get(step);
      const state = witness.states.get(step);
      if (reported === undefined && !state) continue;
      if (reported !== undefined) checks++;
      hash ??= run.hash();
      const differences = state ? differencesFrom(run, state) : [];
      if (differences.length === 0 && (reported ?? hash) === hash) witness.lastGoodStep = step;
      else desync ??= { player: witness.player, step, lastGoodStep: witness.lastGoodStep, differences };
    }
  }
  const finalHash = run.hash();
  watcher?.onLastState(run.state, run.step);
  run.model.release();
  return { finalStep: run.step, finalHash, checks, desync };
}

function differencesFrom({ model }: LinearRun, state: Uint8Array): FieldDifference[] {
  return model.snapshots.diff(model.snapshot(), model.snapshots.fromBytes(state), SHOWN_DIFFERENCES);
}
