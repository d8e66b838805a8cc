import type { RelayLocation } from '../../../clients/node/index.ts';
import { type Address, type ControlAccess, formatAddress, RelayControl } from '../../../relay/internal.ts';
import { InputError } from '../../exit.ts';
import { bundleGame } from '../../plan/games/index.ts';
import { spawnRelayWith } from '../../runners/live/servers/relay.ts';
import { type LoadPlan, slotCount } from './generator/plan.ts';
import type { GivenRelay } from './read-load.ts';
import { controlToken } from './relay-settings.ts';

/** The relay under load. */
export interface Target {
  readonly location: RelayLocation & { readonly websocket: Address };
  readonly controlAddress: Address;
  readonly access: ControlAccess;
  readonly control: RelayControl;
  close(): Promise<void>;
}

/** A fresh relay, so that one pass leaves nothing in the memory of the next. */
export async function ownTarget(game: string, plan: LoadPlan): Promise<Target> {
  // Matches that end overlap with those that take their place.
  const limits = { matches: 3 * slotCount(plan), halfOpen: 1024 + slotCount(plan) * plan.settings.players };
  const { addresses, control, close } = await spawnRelayWith([await bundleGame(game)], { limits });
  return { location: addresses, controlAddress: addresses.control, access: {}, control, close };
}

/** Throws `InputError` unless the relay takes a match of each plan. */
export async function givenTarget(relay: GivenRelay, plans: readonly LoadPlan[]): Promise<Target> {
  const access = { token: controlToken(), tls: relay.tls };
  const control = new RelayControl(relay.control, access);
  try {
    for (const { settings, rules, game, simulate } of plans) {
      const { id } = await control.createMatch({ settings, rules, game: game ?? undefined, simulate });
      await control.endMatch(id);
    }
  } catch (error) {
    control.close();
    throw new InputError(
      `The relay at ${formatAddress(relay.control)} takes no match (${(error as Error).message}). ` +
        'Check --control, --tls and ZEROLAG_CONTROL_TOKEN.',
    );
  }
  const location = { websocket: relay.players, udp: relay.players, tls: relay.tls };
  return { location, controlAddress: relay.control, access, control, close: async () => control.close() };
}
