// Holds the sockets of all of a process's proxies, away from whatever keeps the main thread busy.
import { parentPort } from 'node:worker_threads';
import type { LinkAchieved } from '../achieved.ts';
import type { Forwarder, ProxyOptions } from './forwarder.ts';
import { forwardTcp } from './tcp.ts';
import { Timetable } from './timetable.ts';
import { forwardUdp } from './udp.ts';

export type Command =
  | { name: 'open'; options: ProxyOptions }
  | { name: 'start'; origin: number }
  | { name: 'impair' | 'lift' | 'achieved' | 'close' };

export interface Ports {
  readonly port: number;
  /** The TCP port, for a proxy with a `fallback`. */
  readonly fallbackPort: number | undefined;
}

export interface Request {
  id: number;
  proxy: number;
  command: Command;
}

export type Reply = { id: number; value: unknown } | { id: number; error: { message: string; code?: string } };

const timetable = new Timetable();
const forwarders = new Map<number, Forwarder>();

async function open(proxy: number, options: ProxyOptions): Promise<Ports> {
  await timetable.ready;
  const first = await (options.protocol === 'udp' ? forwardUdp : forwardTcp)(options, timetable);
  const { fallback: to, listen } = options;
  const second = to && (await forwardTcp({ ...options, listen: { ...listen, port: 0 }, to }, timetable, first));
  const close = async (): Promise<void> => void (await Promise.all([first.close(), second?.close()]));
  forwarders.set(proxy, { ...first, lift: (second ?? first).lift, close });
  return { port: first.port, fallbackPort: second?.port };
}

function achievedBy({ link, delivered }: Forwarder): LinkAchieved {
  const { up, down, approximations } = link.achieved();
  return { backEnd: 'proxy', up: { ...up, ...delivered.up }, down: { ...down, ...delivered.down }, approximations };
}

function perform({ proxy, command }: Request): unknown {
  if (command.name === 'open') return open(proxy, command.options);
  const forwarder = forwarders.get(proxy);
  if (!forwarder) throw new Error('The proxy is closed');
  switch (command.name) {
    case 'impair':
      return forwarder.link.impair();
    case 'start':
      return forwarder.link.start(command.origin);
    case 'lift':
      return forwarder.lift();
    case 'achieved':
      return achievedBy(forwarder);
    case 'close':
      forwarders.delete(proxy);
      return forwarder.close();
  }
}

parentPort?.on('message', async (request: Request) => {
  let reply: Reply;
  try {
    reply = { id: request.id, value: await perform(request) };
  } catch (error) {
    const { message, code } = error as NodeJS.ErrnoException;
    reply = { id: request.id, error: { message, code } };
  }
  parentPort?.postMessage(reply);
});
