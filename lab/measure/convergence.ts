import type { PlayerRecord } from '../../clients/internal.ts';
import {
  type Game,
  hashAsText,
  matchRules,
  type Replay,
  type Sighting,
  stepAt,
  stepLength,
  type Verification,
  verifyReplay,
} from '../../engine/internal.ts';
import type { Desync } from '../../reports/index.ts';
import { describeGameError } from '../plan/games/index.ts';
import { everyoneIn, type MatchPlan, nameOf, type Plan } from '../plan/match-plan.ts';
import type { MatchRecord } from '../runners/runner.ts';
import { type Judge, NO_OUTCOMES, OutcomeReader, type Outcomes } from './outcomes.ts';

export type MatchDesync = Omit<Desync, 'match'>;

/** Whether the clients agree with each other, and with a linear replay of the relay's log. */
export interface Convergence {
  readonly finalHash: string | null;
  /** Where the game was over; undefined without a replay. */
  readonly finalStep: number | undefined;
  /** By player, since the end of the warm-up. */
  readonly hashChecks: readonly number[];
  readonly desync: MatchDesync | null;
  /** Why the log could not be replayed, or its last state not judged. */
  readonly failure: string | null;
  /** Of the replay's last state, if the match reached its end. */
  readonly outcomes: Outcomes;
}

/** A client that went on from a state is shown the steps before it as they truly were. */
function sightingsOf(
  { sightings, restoredStep }: PlayerRecord,
  { settings, log }: Pick<Replay, 'settings' | 'log'>,
): Sighting[] {
  if (restoredStep === undefined) return sightings;
  const earlier = log
    .filter(({ step, verdict }) => step < restoredStep && verdict !== 'cancelled')
    .map((command): Sighting => ({ at: command.step * stepLength(settings), change: 'add', command }));
  return [...earlier, ...sightings.filter(({ command }) => command.step >= restoredStep)].sort((a, b) => a.at - b.at);
}

export function replayOf({ settings, players }: MatchPlan, record: MatchRecord, game: Game): Replay {
  const log = record.relay.filter((event) => event.kind === 'logged').map(({ entry }) => entry);
  return {
    game: game.name,
    fingerprint: matchRules(game, settings).fingerprint,
    settings,
    log,
    players: players.map((_, player) => {
      const client = record.players[player]?.record;
      return { sightings: client ? sightingsOf(client, { settings, log }) : [], hashes: client?.hashes ?? [] };
    }),
  };
}

export function describeDesync({ player, step, fields }: MatchDesync, plan: Pick<Plan, 'settings'>): string {
  const who = player === null ? 'the clients fell out of sync' : `${nameOf(plan, player)} fell out of sync`;
  if (fields.length === 0) return `${who} by step ${step}`;
  const [{ path, expected, actual }] = fields;
  return `${who} at step ${step}: ${path} is ${actual}, but ${expected} in a replay of the relay's log`;
}

function hashChecksOf(plan: MatchPlan, record: MatchRecord, replayedTo: number): number[] {
  const byRelay = record.relay.filter((event) => event.kind === 'hashChecked');
  return everyoneIn(plan).map(({ client }, player) => {
    const byReplay = record.players[player]?.record?.hashes.filter(({ step }) => step <= replayedTo) ?? [];
    const warmedUp = stepAt(plan.settings, client.measured.from);
    const checks = [...byRelay.filter((check) => check.player === player), ...byReplay];
    return checks.filter(({ step }) => step > warmedUp).length;
  });
}

function desyncOf(record: MatchRecord, verification: Verification | null): MatchDesync | null {
  const alarm = record.relay.find((event) => event.kind === 'desync');
  const found = verification?.desync;
  // After a crash the end of the log may be missing, and a replay of what is left would blame a sound client.
  const trustedTo = record.failure === null ? Infinity : (alarm?.step ?? -1);
  if (found && found.step <= trustedTo)
    return { player: found.player, step: found.step, fields: [...found.differences] };
  return alarm ? { player: alarm.atFault, step: alarm.step, fields: [] } : null;
}

function verify(
  plan: MatchPlan,
  record: MatchRecord,
  game: Game,
  reader: OutcomeReader | undefined,
): Verification | Error {
  try {
    const evidence = record.players.map((player) => player.record?.evidence ?? []);
    return verifyReplay(game, replayOf({ ...plan, players: everyoneIn(plan) }, record, game), evidence, reader);
  } catch (error) {
    return error as Error;
  }
}

export function checkConvergence(plan: MatchPlan, record: MatchRecord, judge: Judge | null): Convergence {
  const game = judge?.game;
  const isWhole = record.failure === null;
  const reader = judge?.outcomes && isWhole ? new OutcomeReader(judge, replayOf(plan, record, judge.game)) : undefined;
  const outcome = game && (isWhole || desyncOf(record, null)) ? verify(plan, record, game, reader) : null;
  const outcomes = reader?.outcomes ?? NO_OUTCOMES;
  const verification = outcome instanceof Error ? null : outcome;
  const hash = game ? verification?.finalHash : record.players[0]?.record?.hashes.at(-1)?.hash;
  return {
    finalHash: isWhole && hash !== undefined ? hashAsText(hash) : null,
    finalStep: isWhole ? verification?.finalStep : undefined,
    hashChecks: hashChecksOf(plan, record, verification?.finalStep ?? -1),
    desync: desyncOf(record, verification),
    failure:
      outcome instanceof Error
        ? `the relay's log could not be replayed: ${describeGameError(outcome)}`
        : outcomes.failure,
    outcomes,
  };
}
