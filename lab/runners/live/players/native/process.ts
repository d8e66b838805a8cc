// The process that keeps a native game's clients for one match, and times what they print.
import { serveParent } from '../../../../host/child.ts';
import type { NativeClientReport } from '../../native-record.ts';
import type { Player, Supplier } from '../../parts.ts';
import { type NativeClientRequest, nativeClient } from './native-client.ts';

export type NativePlayers = Supplier<NativeClientRequest, Player<NativeClientReport>>;

const clients: Player<NativeClientReport>[] = [];

async function open(request: NativeClientRequest): Promise<Player<NativeClientReport>> {
  const client = nativeClient(request);
  clients.push(client);
  return client;
}

serveParent({ open }, () => Promise.all(clients.map((client) => client.close())));
