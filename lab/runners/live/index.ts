import { availableParallelism } from 'node:os';
import { InputError, MachineError } from '../../exit.ts';
import {
  everyoneIn,
  type ForeignPlan,
  type MatchPlan,
  type NativePlan,
  type Plan,
  type RunnerName,
} from '../../plan/match-plan.ts';
import type { GuestOptions, Runner } from '../runner.ts';
import { inContainers } from './docker/place.ts';
import type { ForeignRecord } from './foreign-record.ts';
import { foreignPlace, foreignRunner } from './foreign-runner.ts';
import { withGuests } from './guest-runner.ts';
import type { NativeRecord } from './native-record.ts';
import { nativePlace, nativeRunner } from './native-runner.ts';
import type { Supplier } from './parts.ts';
import { onThisHost, type Place, type PlaceRequest } from './place.ts';
import { type ZeroLagOptions, type ZeroLagRunner, zeroLagPlace, zeroLagRunner } from './zerolag-runner.ts';

type LiveRunnerName = Exclude<RunnerName, 'sim'>;

const PLACES = { browser: onThisHost, docker: inContainers };
/** More matches than this would crowd the one relay and the one thread of the proxies. */
const MAX_CAPACITY = 8;

/** Each player needs a core, since a simulator can fill one, and the relay, the proxies and the lab share another. */
export function capacityFor(cores: number, players: number): number {
  return Math.max(1, Math.min(Math.floor((cores - 1) / players), MAX_CAPACITY));
}

export const startFailure = (name: LiveRunnerName) => MachineError.saying(`The ${name} runner could not start`);

function mostPlayers(plans: readonly Plan[]): number {
  return plans.reduce((most, plan) => Math.max(most, everyoneIn(plan).length), 1);
}

/** Starts the runner's place, and a runner in it. */
function openIn<Servers extends Supplier, Players extends Supplier, Opened>(
  name: LiveRunnerName,
  request: PlaceRequest<Servers, Players>,
  runnerIn: (name: LiveRunnerName, place: Place<Servers, Players>) => Opened | Promise<Opened>,
): Promise<Opened> {
  return PLACES[name](request)
    .then((place) => runnerIn(name, place))
    .catch(startFailure(name));
}

/**
 * Opens a runner in real time, for matches like these: it reads their games, transports and numbers of players.
 * Throws `InputError` if a prerequisite is missing. The caller closes it.
 */
export async function openRunner(
  name: LiveRunnerName,
  plans: readonly MatchPlan[],
  options: Omit<ZeroLagOptions, 'guests'> & GuestOptions & { readonly signal?: AbortSignal } = {},
): Promise<ZeroLagRunner> {
  if (plans.some(({ transport }) => transport === 'udp')) {
    throw new InputError('A browser cannot send UDP. Use `transport: webrtc`, or `--runner sim`.');
  }
  const browsers = plans.flatMap((plan) => plan.players.flatMap(({ browser }) => browser ?? []));
  if (options.profile && browsers.length > 0) {
    throw new InputError(`--profile needs every player in Chromium. Remove it, or \`browser: ${browsers[0]}\`.`);
  }
  const players = mostPlayers(plans);
  // A hop carries one link, and a guest plays one match at a time.
  const isSerial = name === 'docker' || browsers.includes('guest');
  const capacity = isSerial ? 1 : (options.capacity ?? capacityFor(availableParallelism(), players));
  return withGuests(plans, options, async (guests) =>
    openIn(name, { ...(await zeroLagPlace(plans)), count: capacity * players, signal: options.signal }, (_, place) =>
      zeroLagRunner(name, place, plans, { ...options, capacity, guests }),
    ),
  );
}

/** The same for a native game. */
export function openNativeRunner(
  name: LiveRunnerName,
  plans: readonly NativePlan[],
  signal?: AbortSignal,
): Promise<Runner<NativePlan, NativeRecord>> {
  return openIn(name, { ...nativePlace(plans), count: mostPlayers(plans), signal }, nativeRunner);
}

/** The same for a game in a page, on another netcode. */
export function openForeignRunner(
  name: LiveRunnerName,
  plans: readonly ForeignPlan[],
  signal?: AbortSignal,
): Promise<Runner<ForeignPlan, ForeignRecord>> {
  return openIn(name, { ...foreignPlace(plans), count: mostPlayers(plans), signal }, foreignRunner);
}
