import { InputError } from '../../exit.ts';
import { Cleanup } from '../../host/cleanup.ts';
import type { MatchPlan } from '../../plan/match-plan.ts';
import type { GuestOptions } from '../runner.ts';
import { openBooth } from './players/visitors/booth.ts';
import { GUEST_WAIT, Guest } from './players/visitors/guest.ts';
import type { LiveRecord, ZeroLagRunner } from './zerolag-runner.ts';

/** How often a match is begun with a guest who leaves it. */
const ATTEMPTS = 3;

const guestsIn = ({ players }: MatchPlan): number[] => players.flatMap(({ guest }) => guest ?? []);

/** Opens a runner with a place for each guest of these matches, and waits for them. Throws `InputError` if one stays away. */
export function withGuests(
  plans: readonly MatchPlan[],
  { host, onInvitation, signal }: GuestOptions & { readonly signal?: AbortSignal | undefined },
  open: (guests: readonly Guest[]) => Promise<ZeroLagRunner>,
  wait: ConstructorParameters<typeof Guest>[2] = GUEST_WAIT,
): Promise<ZeroLagRunner> {
  const count = new Set(plans.flatMap(guestsIn)).size;
  return Cleanup.onFailure(async (cleanup) => {
    const guests: Guest[] = [];
    while (guests.length < count) {
      const booth = await cleanup.keep("a guest's page", openBooth(host));
      guests.push(new Guest(count > 1 ? `Guest ${guests.length + 1} of ${count}` : 'The guest', booth, wait));
    }
    const runner = await cleanup.keep('the runner', open(guests));
    for (const [number, { urls }] of guests.entries()) onInvitation?.(urls, number);
    const absent = await absentOf(guests, signal);
    if (absent) {
      const remedy = "Its device must be on this computer's network, and the firewall must let it in.";
      throw new InputError(`${absent.name} did not come, so nothing was played.${signal?.aborted ? '' : ` ${remedy}`}`);
    }

    async function play(plan: MatchPlan, signal?: AbortSignal): Promise<LiveRecord> {
      const own = guestsIn(plan).map((number) => guests[number]);
      await absentOf(own, signal);
      for (let attempt = 1; ; attempt++) {
        const record = await runner.play(plan, signal);
        const wasLeft = record.failure !== null && own.some(({ isSeated }) => !isSeated);
        if (wasLeft && attempt < ATTEMPTS && !(await absentOf(own, signal))) continue;
        const again = attempt > 1 ? [`It was begun ${attempt} times, because a guest left it.`] : [];
        return { ...record, warnings: [...(record.warnings ?? []), ...again] };
      }
    }

    return { ...runner, play, close: cleanup.close };
  });
}

/** Waits for all at once, and gives the first who has not come. */
async function absentOf(guests: readonly Guest[], signal?: AbortSignal): Promise<Guest | undefined> {
  const came = await Promise.all(guests.map((guest) => guest.expect(signal)));
  return guests[came.indexOf(false)];
}
