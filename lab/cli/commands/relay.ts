import { readFileSync } from 'node:fs';
import { isIP } from 'node:net';
import { createSecureContext } from 'node:tls';
import { type Command, InvalidArgumentError, Option } from 'commander';
import { pino } from 'pino';
import { parseDuration, SettingError } from '../../../netem/index.ts';
import {
  type Certificate,
  DEFAULT_LIMITS,
  LOOPBACK,
  type Relay,
  type RelayOptions,
  type Simulation,
  startRelay,
} from '../../../relay/internal.ts';
import { InputError } from '../../exit.ts';
import { gamePath, loadGame } from '../../plan/games/index.ts';
import { controlToken, parseSimulation } from '../../tools/load/relay-settings.ts';
import { repeated, wholeNumber } from '../option-values.ts';

const HELP = `
Examples:
  zerolag relay
  zerolag relay --host 0.0.0.0 --game ./game.ts --simulate 10% --tls-cert cert.pem --tls-key key.pem

Control off loopback needs a token in ZEROLAG_CONTROL_TOKEN. A port of 0 is any free one.
Logs are JSON lines on standard output. SIGTERM drains; a second one, or Ctrl-C, stops at once.`;

interface Flags {
  host: string;
  publicIp?: string[];
  controlHost: string;
  port: number;
  webrtcPort: number;
  udpPort: number;
  controlPort: number;
  metricsPort: number;
  game?: string[];
  simulate: Simulation;
  tlsCert?: string;
  tlsKey?: string;
  maxMatches: number;
  maxHalfOpen: number;
  idleTime: number;
  drainTime: number;
  logLevel: string;
}

function parsed<Value>(parse: (text: string) => Value): (text: string) => Value {
  return (text) => {
    try {
      return parse(text);
    } catch (error) {
      throw error instanceof SettingError ? new InvalidArgumentError(error.message) : error;
    }
  };
}

const time = parsed((text) => {
  const ms = parseDuration(text);
  if (ms > 86_400_000) throw new SettingError('The most is 24h.');
  return ms;
});

function certificateOf({ tlsCert, tlsKey }: Flags): Certificate | undefined {
  if (tlsCert === undefined && tlsKey === undefined) return undefined;
  if (tlsCert === undefined || tlsKey === undefined) throw new InputError('TLS needs both --tls-cert and --tls-key.');
  try {
    const certificate = { cert: readFileSync(tlsCert, 'utf8'), key: readFileSync(tlsKey, 'utf8') };
    createSecureContext(certificate);
    return certificate;
  } catch (error) {
    throw new InputError(
      `${tlsCert} and ${tlsKey} are not a certificate and its key in PEM: ${(error as Error).message}`,
    );
  }
}

async function optionsOf(flags: Flags): Promise<RelayOptions> {
  const { host, publicIp, controlHost, simulate, game = ['arena'] } = flags;
  const wrong = publicIp?.find((address) => isIP(address) === 0);
  if (wrong !== undefined) throw new InputError(`--public-ip: ${wrong} is no IP address.`);
  const modules = await Promise.all(game.map((name) => loadGame(gamePath(name, '.'))));
  return {
    ...{ host, publicIp, controlHost, simulate },
    controlToken: controlToken(),
    ports: {
      websocket: flags.port,
      webrtc: flags.webrtcPort,
      udp: flags.udpPort,
      control: flags.controlPort,
      metrics: flags.metricsPort,
    },
    tls: certificateOf(flags),
    games: modules.map((module) => module.game),
    limits: { matches: flags.maxMatches, halfOpen: flags.maxHalfOpen, idleTime: flags.idleTime },
    logger: pino({ level: flags.logLevel }),
  };
}

async function start(options: RelayOptions): Promise<Relay> {
  try {
    return await startRelay(options);
  } catch (error) {
    const { message } = error as Error;
    if (error instanceof RangeError) throw new InputError(`${message}. See \`zerolag relay --help\`.`);
    throw new InputError(`The relay cannot listen (${message}). Name another host or port.`);
  }
}

async function serve(flags: Flags): Promise<void> {
  const starting = start(await optionsOf(flags));
  let isDraining = false;
  // Listening before the relay says that it is up, so that no signal can come too early.
  process.on('SIGINT', async () => (await starting).close());
  process.on('SIGTERM', async () => {
    const relay = await starting;
    void (isDraining ? relay.close() : relay.drain(flags.drainTime));
    isDraining = true;
  });
  await starting;
}

export function define(command: Command): void {
  const [port, count] = [wholeNumber(0, 65_535), wholeNumber(1, 1_000_000)];
  const timeOption = (flag: string, description: string, ms: number): Option =>
    new Option(flag, description).argParser(time).default(ms, `${ms / 1000}s`);
  command
    .description('Host matches over WebRTC, WebSocket and UDP, under gRPC control')
    .option('--host <address>', 'where players connect', LOOPBACK)
    .option('--public-ip <address>', 'what WebRTC answers name, behind NAT; may be repeated', repeated)
    .option('--port <port>', 'TCP: WebSocket, and WebRTC offers', port, 7700)
    .option('--webrtc-port <port>', 'UDP: data channels', port, 7701)
    .option('--udp-port <port>', 'UDP: Node clients', port, 7702)
    .option('--control-host <address>', 'where control and metrics listen', LOOPBACK)
    .option('--control-port <port>', 'TCP: gRPC control and health', port, 7710)
    .option('--metrics-port <port>', 'TCP: Prometheus, at /metrics', port, 7711)
    .option('--game <game>', "a built-in game or a module's path; may be repeated (default: arena)", repeated)
    .option('--simulate <mode>', 'never, always, or a share of matches such as 10%', parsed(parseSimulation), 'never')
    .option('--tls-cert <file>', 'a certificate chain in PEM, for every TCP port')
    .option('--tls-key <file>', 'its key')
    .option('--max-matches <count>', 'matches at once', count, DEFAULT_LIMITS.matches)
    .option('--max-half-open <count>', 'connections that have shown no token', count, DEFAULT_LIMITS.halfOpen)
    .addOption(timeOption('--idle-time <time>', 'how long a match may wait for its start', DEFAULT_LIMITS.idleTime))
    .addOption(timeOption('--drain-time <time>', 'how long matches may go on after SIGTERM', 600_000))
    .addOption(new Option('--log-level <level>').choices(['info', 'warn', 'error', 'silent']).default('info'))
    .addHelpText('after', HELP)
    .action(serve);
}
