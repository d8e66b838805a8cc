import { createSocket, type RemoteInfo, type Socket } from 'node:dgram';
import { once } from 'node:events';
import { Link } from '../model/link.ts';
import { type LinkPlan, type LinkSpec, ROOMY_LIMIT, type Side } from '../spec.ts';
import { clock } from './clock.ts';
import { addressOf, type Forwarder, nothingDelivered, type ProxyOptions } from './forwarder.ts';
import type { Timetable } from './timetable.ts';

/** Room for a burst that comes while the thread is not running. The system may grant less. */
const RECEIVE_BUFFER = 4 * 2 ** 20;
/** A client that is silent for this long loses its upstream socket, as behind a NAT. It exceeds any delay. */
const IDLE_MS = 600_000;

interface Client {
  upstream: Socket;
  /** What fell due before the socket was connected. */
  early: Buffer[] | null;
  lastSeen: number;
}

/** The proxy holds real bytes, so its queue needs an end even where the user set none. */
function bounded(plan: LinkPlan): LinkPlan {
  const bound = (spec: LinkSpec): LinkSpec => ({
    ...spec,
    up: { ...spec.up, limit: spec.up.limit ?? ROOMY_LIMIT },
    down: { ...spec.down, limit: spec.down.limit ?? ROOMY_LIMIT },
  });
  return { ...plan, base: bound(plan.base), changes: plan.changes.map((c) => ({ ...c, spec: bound(c.spec) })) };
}

function socketFor(family: number): Socket {
  return createSocket({ type: family === 6 ? 'udp6' : 'udp4', recvBufferSize: RECEIVE_BUFFER });
}

export async function forwardUdp({ listen, to, plan }: ProxyOptions, timetable: Timetable): Promise<Forwarder> {
  const [local, target] = await Promise.all([addressOf(listen.host), addressOf(to.host)]);
  const link = new Link(bounded(plan), 'datagram');
  const delivered = nothingDelivered();
  const clients = new Map<string, Client>();
  const listener = socketFor(local.family);
  let closed = false;

  function carry(side: Side, data: Buffer, send: () => void): void {
    const wire = link.wires[side];
    link[side].send(clock(), data.length).forEach((due, copy) => {
      const sample = copy === 0 ? wire.sample : -1;
      timetable.at(due, () => {
        if (closed) return;
        wire.tally.left(sample, clock() - due);
        send();
        delivered[side].deliveredPackets++;
        delivered[side].deliveredBytes += data.length;
      });
    });
  }

  function admit(key: string, { address, port }: RemoteInfo): Client {
    const client: Client = { upstream: socketFor(target.family), early: [], lastSeen: 0 };
    client.upstream.on('message', (data) => {
      client.lastSeen = clock();
      carry('down', data, () => listener.send(data, port, address));
    });
    // A server that is not up yet refuses datagrams, which are then lost as on any network.
    client.upstream.on('error', () => client.early && dismiss(key, client));
    client.upstream.on('connect', () => {
      for (const data of client.early ?? []) client.upstream.send(data);
      client.early = null;
    });
    client.upstream.connect(to.port, target.address);
    clients.set(key, client);
    return client;
  }

  function dismiss(key: string, client: Client): void {
    if (!clients.delete(key)) return;
    client.early = [];
    client.upstream.close();
  }

  listener.on('message', (data, from) => {
    const key = `${from.address} ${from.port}`;
    const client = clients.get(key) ?? admit(key, from);
    client.lastSeen = clock();
    carry('up', data, () => (client.early ? client.early.push(data) : client.upstream.send(data)));
  });
  try {
    await once(listener.bind(listen.port, local.address), 'listening');
  } catch (error) {
    listener.close();
    throw error;
  }
  // Windows reports here that a client has gone.
  listener.on('error', () => {});
  const sweep = setInterval(() => {
    for (const [key, client] of clients) if (clock() - client.lastSeen > IDLE_MS) dismiss(key, client);
  }, IDLE_MS / 10);

  return {
    port: listener.address().port,
    link,
    delivered,
    lift: () => link.lift(),
    async close(): Promise<void> {
      closed = true;
      clearInterval(sweep);
      for (const [key, client] of clients) dismiss(key, client);
      await once(listener.close(), 'close');
    },
  };
}
