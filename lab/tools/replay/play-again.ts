import {
  canonicalRun,
  GameError,
  hashAsText,
  lastStepOf,
  SeenRun,
  stepLength,
  verifyReplay,
} from '../../../engine/internal.ts';
import { ExitCode, InputError } from '../../exit.ts';
import { describeGameError } from '../../plan/games/index.ts';
import type { StoredMatch } from './stored-matches.ts';

export interface Judgement {
  readonly exitCode: ExitCode;
  readonly text: string;
}

const failed = (text: string): Judgement => ({ exitCode: ExitCode.failed, text });
const undecided = (text: string): Judgement => ({ exitCode: ExitCode.noVerdict, text });

/** Plays the match's log, and holds the hashes that its clients and its run recorded against it. */
export async function verifyMatch(match: StoredMatch): Promise<Judgement> {
  const opened = await match.open();
  if (!opened) return undecided('it left no replay');
  try {
    const { desync, checks, finalStep, finalHash } = verifyReplay(opened.game, opened.replay);
    const hash = hashAsText(finalHash);
    if (desync) {
      const { player, step, lastGoodStep } = desync;
      return failed(`player ${player}'s hash differs at step ${step}, and last agreed at step ${lastGoodStep}`);
    }
    if (hash !== (match.finalHash ?? hash))
      return failed(`it ends on ${hash}, but the run recorded ${match.finalHash}`);
    if (checks === 0) return undecided('it holds no hash to verify');
    const played = `${finalStep} steps, ${opened.replay.log.length} log entries`;
    return { exitCode: ExitCode.ok, text: `${played}, ${checks} hashes agree, final hash ${hash}` };
  } catch (error) {
    if (error instanceof GameError) return failed(describeGameError(error));
    throw error;
  }
}

/** The state at a step: as it really was, or as one player predicted it when that step was the present. */
export async function stateAt(match: StoredMatch, step: number, player?: number): Promise<unknown> {
  const opened = await match.open();
  if (!opened) throw new InputError(`${match.label} left no replay.`);
  const { game, replay } = opened;
  if (step > lastStepOf(replay)) throw new InputError(`The match ends at step ${lastStepOf(replay)}.`);
  if (player === undefined) {
    const run = canonicalRun(game, replay);
    run.advanceTo(step);
    if (run.step < step) throw new InputError(`The game ended the match at step ${run.step}.`);
    return run.state;
  }
  const sightings = replay.players[player]?.sightings;
  if (!sightings) throw new InputError(`The players are numbered 0 to ${replay.players.length - 1}.`);
  const seen = new SeenRun(game, replay.settings, sightings);
  seen.advanceTo((step + 0.5) * stepLength(replay.settings));
  return seen.state;
}
