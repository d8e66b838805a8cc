import { startProxy } from '../../../netem/index.ts';
import type { LinksPart } from './stage.ts';

/** Each link is the packet model in a proxy of its own, listening on `host`. */
export function proxyLinks(host = '127.0.0.1'): LinksPart {
  return {
    async open({ plan, kind, to }) {
      const protocol = kind === 'stream' ? 'tcp' : 'udp';
      const { port, impair, start, lift, achieved, close } = await startProxy({
        protocol,
        listen: { host, port: 0 },
        to,
        plan,
      });
      return { address: { host, port }, impair, start, lift, achieved, close };
    },
  };
}
