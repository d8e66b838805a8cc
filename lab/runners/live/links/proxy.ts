import { startProxy } from '../../../../netem/index.ts';
import type { LinkSupplier } from '../parts.ts';

/** Each link is the packet model in a proxy of its own, listening on `usualHost` unless it asks for another. */
export function proxyLinks(usualHost: string): LinkSupplier {
  return {
    async open({ plan, kind, to, fallback, host = usualHost }) {
      const protocol = kind === 'stream' ? 'tcp' : 'udp';
      // A promise cannot leave a container, and each method rejects after a crash anyway.
      const { port, fallbackPort, crashed, ...proxy } = await startProxy({
        protocol,
        listen: { host, port: 0 },
        to,
        fallback,
        plan,
      });
      return { ...proxy, address: { host, port }, fallback: fallbackPort ? { host, port: fallbackPort } : undefined };
    },
  };
}
