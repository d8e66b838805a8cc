import { once } from 'node:events';
import { PassThrough } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import { execa } from 'execa';
import type { Route, Sides } from './kernel.ts';
import { readPcap } from './pcap.ts';
import { pairPackets, type Side, type Traffic } from './traffic.ts';

/** The kernel hands packets to tcpdump in blocks, a second old at most. That costs far less than one at a time. */
const BLOCK_TIMEOUT_MS = 1100;

export interface Capture {
  /** Ends the capture, and says what passed. Throws if it missed packets, since they would look lost. */
  finish(): Promise<Record<Side, Traffic>>;
  close(): Promise<void>;
}

/** Watches the game's packets on both sides of netem, with the kernel's own timestamps. */
export async function startCapture({ player, relay }: Sides, routes: readonly Route[]): Promise<Capture> {
  const ports = routes.map(({ protocol, port }) => `${protocol} port ${port}`).join(' or ');
  const filter = `ip and (${ports}) and (host ${player.address} or host ${relay.address})`;
  const tcpdump = execa({
    buffer: false,
    reject: false,
  })`tcpdump -Z root -i any -y LINUX_SLL2 -s 2048 -B 8192 -w - ${filter}`;
  const traffic = pairPackets(readPcap(tcpdump.stdout.pipe(new PassThrough())), player.address);
  let log = '';
  tcpdump.stderr.on('data', (chunk) => {
    log += chunk;
  });
  const failure = tcpdump.then(({ shortMessage }) => new Error(`tcpdump failed: ${log.trim() || shortMessage}`));
  while (!log.includes('listening on')) {
    const outcome = await Promise.race([once(tcpdump.stderr, 'data'), failure]);
    if (outcome instanceof Error) throw outcome;
  }

  const close = async (): Promise<void> => {
    tcpdump.kill();
    await tcpdump;
  };
  const finish = async (): Promise<Record<Side, Traffic>> => {
    await sleep(BLOCK_TIMEOUT_MS);
    await close();
    if (!/^0 packets dropped by kernel/m.test(log)) throw await failure;
    return traffic;
  };
  return { finish, close };
}
