// The UDP sockets of a command and all that it has started, each as the address that it is bound to.
import { execa } from 'execa';
import type { Address } from '../../netem/index.ts';
import { ProcessTree } from './process-tree.ts';

/** Takes the process that leads the command's session, and gives the way to read its sockets at any time. */
type Reader = (leader: number | undefined) => () => Promise<Address[]>;

export const socketsByProc: Reader = (leader) => {
  const tree = new ProcessTree(leader);
  return async () => (await tree.sockets()).filter(({ protocol }) => protocol === 'udp');
};

export const socketsByLsof: Reader = (leader) => async () => {
  // It also fails when it finds nothing.
  const { stdout = '' } = await execa({ reject: false })`lsof -a -g ${String(leader)} -i UDP -n -P -F n`;
  return Array.from(stdout.matchAll(/^n\[?([^\]>\n]*?)\]?:(\d+)(?:->|$)/gm), ([, host, port]) => ({
    host: host === '*' ? '0.0.0.0' : host,
    port: Number(port),
  }));
};

/** Every macOS has lsof and no /proc, and many a Linux has it the other way round. */
export const udpSocketsOf = process.platform === 'linux' ? socketsByProc : socketsByLsof;
