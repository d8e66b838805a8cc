import { LOOPBACK } from '../../../relay/internal.ts';
import { Cleanup } from '../../host/cleanup.ts';
import { KINDS, type Kinds } from './kinds.ts';
import { proxyLinks } from './links/proxy.ts';
import type { LinkSupplier, PlayerSupplier, Supplier } from './parts.ts';

/** Where the parts of live matches run, with their suppliers started. */
export interface Place<Servers = Supplier, Players = PlayerSupplier> {
  readonly servers: Servers;
  readonly players: Players;
  readonly links: LinkSupplier;
  /** Where servers listen. */
  readonly serverHost: string;
  /** How many times longer than on a desktop the conductor waits for each part. */
  readonly patience: number;
  /** How far the parts' clock is ahead of the lab's, in ms. */
  readonly clockLead: number;
  close(): Promise<void>;
}

/** What a runner wants of a place. */
export interface PlaceRequest<Servers, Players> {
  /** The most players at once. */
  readonly count: number;
  /** A folder of the user's that the parts read. */
  readonly folder?: string;
  /** In containers, an image of the user's for the server and the players. */
  readonly image?: string | undefined;
  /** Gives up opening, where that takes long. */
  readonly signal?: AbortSignal;
  servers(kinds: Kinds, host: string): Promise<Servers>;
  /** Called for each machine that takes players, with how many. */
  players(kinds: Kinds, count: number): Promise<Players>;
}

/** What every place on this host has. */
export const THIS_HOST = { links: proxyLinks(LOOPBACK), serverHost: LOOPBACK, patience: 1, clockLead: 0 };

export function onThisHost<Servers extends Supplier, Players extends Supplier>(
  request: PlaceRequest<Servers, Players>,
): Promise<Place<Servers, Players>> {
  return Cleanup.onFailure(async (cleanup) => {
    const [servers, players] = await Promise.all([
      cleanup.keep('the server', request.servers(KINDS, LOOPBACK)),
      cleanup.keep('the browser', request.players(KINDS, request.count)),
    ]);
    return { ...THIS_HOST, servers, players, close: cleanup.close };
  });
}
