import { openTransport, type RelayLocation, type TransportName } from '../../../../clients/node/internal.ts';
import type { RelayControl } from '../../../../relay/internal.ts';
import { latecomersAmong } from '../../../plan/match-plan.ts';
import { type LoadPlan, PATIENCE, type SliceCounts } from './plan.ts';
import type { Platform } from './slot.ts';

/** Node's way to play a load, which starts now. */
export function nodePlatform(
  plan: LoadPlan,
  transport: TransportName,
  relay: RelayLocation,
  control: RelayControl,
  report: (tally: SliceCounts) => void,
): Platform {
  const { settings, rules, game, simulate } = plan;
  const origin = performance.now();
  return {
    now: () => performance.now() - origin,
    createMatch: () =>
      control.createMatch({
        settings,
        rules,
        game: game ?? undefined,
        simulate,
        ...latecomersAmong(plan.stays, plan.spectators),
      }),
    admit: (id, seat) => (seat === undefined ? control.admitSpectator(id) : control.admitPlayer(id, seat)),
    endMatch: (id) => control.endMatch(id),
    connect: (token, onPacket, onClose) =>
      openTransport(transport, { relay, token, signal: AbortSignal.timeout(PATIENCE), onPacket, onClose }),
    report,
  };
}
