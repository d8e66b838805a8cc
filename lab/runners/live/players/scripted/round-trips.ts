import { once } from 'node:events';
import { request } from 'node:http';
import type { Socket } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Address } from '../../../../../netem/index.ts';
import { epochNow } from '../../../../host/waiting.ts';
import { ECHO } from '../../servers/own/gateway.ts';

/** In ms. */
const PAUSE = 100;

/** Times one byte at a time through a link and back, until the process ends. Returns the list that it adds to. */
export async function timeRoundTrips(link: Address): Promise<{ at: number; rtt: number }[]> {
  const asking = request({ ...link, method: 'CONNECT', path: ECHO }).end();
  const [, socket] = (await once(asking, 'connect')) as [unknown, Socket];
  socket.setNoDelay().on('error', () => {});
  const roundTrips: { at: number; rtt: number }[] = [];
  const repeat = async (): Promise<void> => {
    for (;;) {
      const at = epochNow();
      socket.write('.');
      await once(socket, 'data');
      roundTrips.push({ at, rtt: epochNow() - at });
      await sleep(PAUSE);
    }
  };
  // The link closes at the end of the match.
  repeat().catch(() => {});
  return roundTrips;
}
