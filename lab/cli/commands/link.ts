import { once } from 'node:events';
import { type Command, InvalidArgumentError, Option } from 'commander';
import {
  type Address,
  describeLink,
  type Proxy as LinkProxy,
  type LinkSpec,
  PRESETS,
  type ProxyOptions,
  resolveNetwork,
  startProxy,
} from '../../../netem/index.ts';
import { InputError } from '../../exit.ts';
import { asInput } from '../../plan/as-input.ts';
import { wholeNumber } from '../option-values.ts';

interface Options {
  listen: Address;
  to: Address;
  tcp?: boolean;
  netem?: string;
  network?: string;
  up?: string;
  down?: string;
  trace?: string;
  column?: string;
  target?: string;
  seed: number;
}

const LOOPBACK = '127.0.0.1';

function parseAddress(text: string): Address {
  const match = /^(?:(?:\[(.+)\]|([^:\s]*)):)?(\d+)$/.exec(text);
  if (!match || Number(match[3]) > 65_535) {
    throw new InvalidArgumentError('Write HOST:PORT, such as 127.0.0.1:7000 or [::1]:7000, with a port up to 65535.');
  }
  return { host: match[1] || match[2] || LOOPBACK, port: Number(match[3]) };
}

function formatAddress({ host, port }: Address): string {
  return `${host.includes(':') ? `[${host}]` : host}:${port}`;
}

function linkOf({ netem, network, up, down, trace, column, target }: Options): LinkSpec {
  if ([netem, network, up, down, trace].every((form) => form === undefined)) {
    throw new InputError('Say what the link does, such as --netem "delay 50ms loss 1%" or --network 4g.');
  }
  const { spec, warnings } = asInput(() =>
    resolveNetwork(network ?? { netem, up, down, trace, column, target }, { baseDir: '.' }),
  );
  for (const warning of warnings) console.error(`Warning: ${warning}`);
  return spec;
}

function checkAddresses({ listen, to }: Options): void {
  if (to.port === 0) throw new InputError('--to needs the port that the server listens on, not 0.');
  const local = (host: string): string => (['localhost', '0.0.0.0', '::'].includes(host) ? LOOPBACK : host);
  if (listen.port === to.port && local(listen.host) === local(to.host)) {
    throw new InputError('--listen and --to are the same, so the link would feed itself. Listen on another port.');
  }
}

function whyNotListening(error: unknown, { listen, to }: ProxyOptions): unknown {
  const unknownHost = `The host ${listen.host} or ${to.host} is not known. Check the names, or use addresses.`;
  const causes: Record<string, string> = {
    EADDRINUSE: `${formatAddress(listen)} is in use. Choose another port for --listen, or 0 for a free one.`,
    EACCES: `Listening on ${formatAddress(listen)} is not permitted. Choose a port above 1023.`,
    EADDRNOTAVAIL: `${listen.host} is no address of this machine. Listen on ${LOOPBACK}, or on 0.0.0.0 for all.`,
    ENOTFOUND: unknownHost,
    EAI_AGAIN: unknownHost,
  };
  const cause = causes[(error as NodeJS.ErrnoException).code ?? ''];
  return cause ? new InputError(cause) : error;
}

async function printTraffic(proxy: LinkProxy, tcp: boolean): Promise<void> {
  const { up, down } = await proxy.achieved();
  const [upText, downText] = [up, down].map(
    ({ deliveredPackets, deliveredBytes }) => `${tcp ? '' : `${deliveredPackets} packets, `}${deliveredBytes} bytes`,
  );
  console.log(`Delivered up: ${upText}; down: ${downText}`);
}

async function runLink(options: Options): Promise<void> {
  const { listen, to, seed, tcp = false } = options;
  checkAddresses(options);
  const base = linkOf(options);
  // Nothing is measured, so memory does not grow however long it runs.
  const plan = { base, changes: [], seed, traceShift: 0, measureFrom: 0, measureTo: 0 };
  const proxyOptions: ProxyOptions = { protocol: tcp ? 'tcp' : 'udp', listen, to, plan };
  const stopped = Promise.race([once(process, 'SIGINT'), once(process, 'SIGTERM')]);
  const proxy = await startProxy(proxyOptions).catch((error: unknown) => {
    throw whyNotListening(error, proxyOptions);
  });
  try {
    await proxy.impair();
    await proxy.start(performance.timeOrigin + performance.now());
    for (const note of (await proxy.achieved()).approximations) console.error(`Note: ${note}`);
    const route = `${formatAddress({ ...listen, port: proxy.port })} (${proxyOptions.protocol}) for ${formatAddress(to)}`;
    console.log(`Listening on ${route}, with ${describeLink(base)}`);
    await Promise.race([stopped, proxy.crashed]);
    await printTraffic(proxy, tcp);
  } finally {
    await proxy.close();
  }
}

export function define(command: Command): void {
  const eachWay = ['netem', 'network', 'trace'];
  command
    .description('Put an impaired link in front of any UDP or TCP program, until Ctrl-C')
    .requiredOption('--listen <host:port>', 'where clients connect; port 0 takes a free one', parseAddress)
    .requiredOption('--to <host:port>', 'where the server listens', parseAddress)
    .option('--tcp', 'forward TCP, not UDP')
    .addOption(
      new Option('--netem <arguments>', "tc netem's arguments, for each direction").conflicts(['network', 'trace']),
    )
    .addOption(new Option('--network <preset>', `one of: ${Object.keys(PRESETS).join(', ')}`).conflicts('trace'))
    .addOption(new Option('--up <arguments>', "tc netem's arguments, towards the server").conflicts(eachWay))
    .addOption(new Option('--down <arguments>', "tc netem's arguments, towards the clients").conflicts(eachWay))
    .option('--trace <file>', 'a recording of round trips to replay')
    .addOption(new Option('--column <name>', "the recording's column of round trips").conflicts('network'))
    .addOption(new Option('--target <name>', "one of the recording's hosts").conflicts('network'))
    .option('--seed <number>', 'decides jitter and loss', wholeNumber(), 1)
    .addHelpText(
      'after',
      '\nExample:\n  zerolag link --listen 127.0.0.1:7001 --to 127.0.0.1:7000 --netem "delay 40ms 5ms loss 1%"',
    )
    .action(runLink);
}
