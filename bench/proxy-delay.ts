// How far the proxy and the kernel's netem each miss a fixed delay, in turns, between one sender and one receiver.
// It needs root, for the netem bridge.
import { createSocket } from 'node:dgram';
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { Worker } from 'node:worker_threads';
import { median, quantile } from 'd3-array';
import { execa } from 'execa';
import { packagePath } from '../lab/package-root.ts';
import { startProxy } from '../netem/index.ts';
import { DELAY_MS, HOP, LINK, now, RECEIVER } from './proxy-delay/path.ts';

const PER_SECOND = 2000;
const PACKETS_PER_ROUND = 4000;
/** A stall of the host spoils a round for either side, so the median round is judged. */
const ROUNDS = 7;
const BOUND_MS = 1;
const BOOT_TRIES = 100;

interface Target {
  readonly host: string;
  readonly port: number;
  readonly rounds: number[][];
}

async function compare(): Promise<boolean> {
  let errors: number[] = [];
  const receiver = createSocket({ type: 'udp4', recvBufferSize: 1 << 22 });
  receiver.on('message', (packet) => errors.push(now() - packet.readDoubleLE() - DELAY_MS));
  receiver.bind(RECEIVER.port, RECEIVER.host);
  const send = async ({ host, port }: Target, count: number): Promise<number[]> => {
    errors = [];
    const workerData = { host, port, count, perSecond: PER_SECOND };
    await once(new Worker(new URL('proxy-delay/sender.js', import.meta.url), { workerData, execArgv: [] }), 'exit');
    await sleep(DELAY_MS + 200);
    return errors;
  };

  const plan = { base: LINK, changes: [], seed: 1, traceShift: 0, measureFrom: 0, measureTo: 0 };
  const proxy = await startProxy({ protocol: 'udp', listen: { host: '127.0.0.1', port: 0 }, to: RECEIVER, plan });
  const targets: Target[] = [
    { host: HOP.player.address, port: RECEIVER.port, rounds: [] },
    { host: '127.0.0.1', port: proxy.port, rounds: [] },
  ];
  try {
    await proxy.impair();
    for (let tries = 0; (await send(targets[0], 1)).length === 0; tries++) {
      if (tries === BOOT_TRIES) throw new Error('nothing crosses the netem bridge');
    }
    for (const target of targets) await send(target, PACKETS_PER_ROUND);
    for (let round = 0; round < ROUNDS; round++) {
      for (const target of targets) target.rounds.push(await send(target, PACKETS_PER_ROUND));
    }
  } finally {
    receiver.close();
    await proxy.close();
  }
  return judge(targets);
}

function judge(targets: Target[]): boolean {
  const [kernel, proxy] = targets.map(({ rounds }) => {
    const typical = (share: number): number =>
      median(rounds, (errors) => quantile(errors, share, Math.abs)) ?? Number.NaN;
    const all = rounds.flat();
    const lost = ROUNDS * PACKETS_PER_ROUND - all.length;
    return { p50: typical(0.5), p99: typical(0.99), 'p99, pooled': quantile(all, 0.99, Math.abs) ?? Number.NaN, lost };
  });
  const rounded = (row: object): object =>
    Object.fromEntries(Object.entries(row).map(([name, value]) => [name, Number(value.toFixed(3))]));
  console.log(`Error in ms of a ${DELAY_MS} ms delay at ${PER_SECOND} packets/s, in the median of ${ROUNDS} rounds:`);
  console.table({ [`netem (${process.env.WITH_HOP_KERNEL})`]: rounded(kernel), proxy: rounded(proxy) });
  const excess = proxy.p99 - kernel.p99;
  console.log(`At p99 the proxy errs by ${excess.toFixed(3)} ms more than the kernel; the bound is ${BOUND_MS} ms.`);
  return excess <= BOUND_MS && proxy.lost === 0;
}

if (process.env.WITH_HOP_KERNEL) {
  process.exitCode = (await compare()) ? 0 : 1;
} else {
  const { exitCode } = await execa({ cwd: packagePath(), stdio: 'inherit', reject: false })(
    'test/system/guest/with-hop',
    ['node dist/bench/proxy-delay/hop.js', process.execPath, 'dist/bench/proxy-delay.js'],
  );
  process.exitCode = exitCode ?? 1;
}
