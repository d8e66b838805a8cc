// A real device in a seat: what it cost there, and what the lab's emulation of it costs in the same match.
import { max, mean } from 'd3-array';
import { UNTHROTTLED } from '../../clients/internal.ts';
import { formatFigure, type GuestResult } from '../../reports/index.ts';
import { SCORE_TOLERANCE } from '../plan/devices/index.ts';
import type { MatchPlan } from '../plan/match-plan.ts';
import type { GuestRecord } from '../runners/runner.ts';
import type { MatchMeasurement } from './measure-match.ts';
import type { MeasuringRunner } from './played-match.ts';
import { divided, rounded } from './tally.ts';

export interface GuestMeasurement extends GuestRecord {
  /** `cpuMsPerSecond` in its seat, with a page that is throttled to its score. Absent if there is none to trust. */
  readonly emulated?: number | undefined;
}

/** In ms. Below these, a guest's own network and clock move no figure by a quarter of a step. */
const NOTICEABLE = { roundTrip: 4, clockError: 4, timerGrain: 0.5 } as const;

/** What limits a guest's figures. */
export function guestCaveats(guest: GuestRecord | undefined): string[] {
  if (!guest) return [];
  const ms = (time: number): string => formatFigure(Math.round(time), 'ms');
  return [
    guest.roundTrip > NOTICEABLE.roundTrip &&
      `the guest's own network adds about ${ms(guest.roundTrip)} to its round trip`,
    guest.clockError > NOTICEABLE.clockError &&
      `the guest's clock is known only within ${ms(guest.clockError)}, and so are the latencies between it and the others`,
    guest.timerGrain > NOTICEABLE.timerGrain &&
      `the guest's clock ticks in ${ms(guest.timerGrain)}, so its CPU cost and the lengths of its waves are rough`,
  ].filter((caveat) => caveat !== false);
}

/** The same match, with each guest's seat given to Chromium, throttled to that guest's score. */
function emulationOf(plan: MatchPlan, { players }: MatchMeasurement, hostScore: number): MatchPlan {
  return {
    ...plan,
    players: plan.players.map((player, seat) => {
      const score = players[seat].guest?.score;
      if (score === undefined) return player;
      const device = { ...UNTHROTTLED, score, slowdown: Math.max(1, hostScore / score) };
      return { link: player.link, client: { ...player.client, device } };
    }),
  };
}

/** Follows each valid match that has a guest with its emulation. */
export function emulatingGuests(runner: MeasuringRunner): MeasuringRunner {
  const { score: hostScore = 0 } = runner;
  // No throttle makes a host faster.
  const canEmulate = (guest?: GuestRecord): boolean =>
    guest !== undefined && hostScore >= (1 - SCORE_TOLERANCE) * guest.score;
  return {
    ...runner,
    async play(plan, signal) {
      const played = await runner.play(plan, signal);
      const real = played.measurement;
      if (plan.kind !== 'zerolag' || real.status !== 'ok' || !real.players.some(({ guest }) => guest)) return played;
      const warnings = real.players.flatMap(({ guest }, seat) =>
        guest && !canEmulate(guest)
          ? `player ${seat}: the guest (score ${guest.score}) is faster than this host (${hostScore}), which cannot emulate it`
          : [],
      );
      const twin = real.players.some(({ guest }) => canEmulate(guest))
        ? (await runner.play(emulationOf(plan, real, hostScore), signal)).measurement
        : undefined;
      if (twin && twin.status !== 'ok') warnings.push(`The guest's emulation is left out: ${twin.reasons[0]}`);
      const players = real.players.map((player, seat) => {
        if (!player.guest || !canEmulate(player.guest) || twin?.status !== 'ok') return player;
        const emulated = divided(twin.players[seat].tally.scalars.cpuMsPerSecond) ?? undefined;
        return { ...player, guest: { ...player.guest, emulated } };
      });
      return { ...played, measurement: { ...real, players, warnings: [...real.warnings, ...warnings] } };
    },
  };
}

/** Pools one player's matches. The two costs are of the same ones: those that were emulated, if any was. */
export function guestResult(matches: readonly MatchMeasurement['players'][number][]): { guest?: GuestResult } {
  const all = matches.flatMap(({ guest, tally }) =>
    guest ? [{ ...guest, measured: divided(tally.scalars.cpuMsPerSecond) }] : [],
  );
  if (all.length === 0) return {};
  const emulated = all.filter((one) => one.emulated !== undefined);
  const compared = emulated.length > 0 ? emulated : all;
  return {
    guest: {
      userAgent: compared[0].userAgent,
      score: Math.round(mean(compared, ({ score }) => score) ?? 0),
      measuredCpu: rounded(mean(compared, ({ measured }) => measured) ?? null),
      emulatedCpu: rounded(mean(compared, (one) => one.emulated) ?? null),
      roundTrip: rounded(mean(all, ({ roundTrip }) => roundTrip) ?? 0),
      clockError: rounded(max(all, ({ clockError }) => clockError) ?? 0),
      timerGrain: rounded(max(all, ({ timerGrain }) => timerGrain) ?? 0),
    },
  };
}
