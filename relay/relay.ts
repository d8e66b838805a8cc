import { pino } from 'pino';
import type { Game } from '../engine/index.ts';
import type { TransportContext } from './connection.ts';
import { checkExposure } from './control/access.ts';
import { listenControl } from './control/server.ts';
import { Counters } from './counters.ts';
import { MatchTable } from './matches/match-table.ts';
import type { MatchRequest, MatchTicket, PlayerTicket, SpectatorTicket } from './matches/request.ts';
import {
  type Address,
  checkSimulation,
  LOOPBACK,
  limitsOf,
  type RelayAddresses,
  type RelayOptions,
} from './options.ts';
import { listenMetrics } from './prometheus.ts';
import { onlyPrivateAddresses } from './transports/announced.ts';
import { signalling } from './transports/signalling.ts';
import { listenUdp } from './transports/udp.ts';
import { WebRtcPort } from './transports/webrtc.ts';
import { listenWebSocket } from './transports/websocket.ts';
import { type RelayStats, type StatsQuery, Vitals } from './vitals.ts';
import { WaitingRoom } from './waiting-room.ts';

const PRIVATE_ONLY =
  'WebRTC answers name only private addresses, so players outside this network cannot use WebRTC. ' +
  'Give the address that they reach with --public-ip.';

export interface Relay {
  readonly addresses: RelayAddresses;
  /** Throws `RangeError` on a request that cannot be met, and `RelayUnavailableError` when full or draining. */
  createMatch(request: MatchRequest): MatchTicket;
  /** To the seat that is named, or to the first that is empty or was left for good. Throws `NoRoomError`. */
  admitPlayer(id: string, seat?: number): PlayerTicket;
  /** Throws `NoRoomError`. */
  admitSpectator(id: string): SpectatorTicket;
  endMatch(id: string): void;
  stats(query?: StatsQuery): RelayStats;
  /** Takes no more matches, lets the running ones go on for up to `patience` ms, then closes. */
  drain(patience: number): Promise<void>;
  /** Ends every match now, and frees the ports. */
  close(): Promise<void>;
}

interface Closable {
  close(): Promise<void> | void;
}

/** Starts a relay in this process. Throws `RangeError` on bad options, and the system's error on a taken port. */
export async function startRelay(options: RelayOptions = {}): Promise<Relay> {
  const { host = LOOPBACK, controlHost = LOOPBACK, games = [], simulate = 'never' } = options;
  const { logger = pino({ enabled: false }) } = options;
  checkExposure(controlHost, options.controlToken);
  checkSimulation(simulate);
  const publicIps = [options.publicIp || []].flat();
  const limits = limitsOf(options.limits);
  await Promise.all(games.map((game) => game.init?.()));
  const counters = new Counters();
  const matches = new MatchTable(limits, counters, logger, games as readonly Game[], simulate);
  const waitingRoom = new WaitingRoom(limits.halfOpen, counters);
  const context: TransportContext = { limits, counters, logger, waitingRoom, seatOf: (token) => matches.seatOf(token) };
  const vitals = new Vitals(counters, matches, waitingRoom);

  const parts: Closable[] = [vitals];
  const keep = async <Part extends Closable>(opening: Promise<Part>): Promise<Part> => {
    const part = await opening;
    parts.push(part);
    return part;
  };
  let closing: Promise<void> | undefined;
  const close = (): Promise<void> => {
    void matches.drain();
    matches.endAll('shutdown');
    closing ??= Promise.all(parts.map((part) => part.close())).then(() => logger.info('closed'));
    return closing;
  };
  const at = (host: string, port: keyof RelayAddresses): Address => ({ host, port: options.ports?.[port] ?? 0 });

  try {
    const udp = await keep(listenUdp(at(host, 'udp'), context));
    const webrtc = await keep(WebRtcPort.open(at(host, 'webrtc'), publicIps, context));
    const offers = signalling(webrtc, context);
    const websocket = await keep(listenWebSocket(at(host, 'websocket'), options.tls, context, offers));
    const metrics = await keep(listenMetrics(at(controlHost, 'metrics'), options, counters, vitals));
    const control = await keep(listenControl(at(controlHost, 'control'), options, matches, vitals));
    const addresses = {
      websocket: websocket.address,
      webrtc: webrtc.address,
      udp: udp.address,
      control: control.address,
      metrics: metrics.address,
    };
    logger.info({ addresses, games: games.map((game) => game.name), tls: Boolean(options.tls) }, 'listening');
    const announced = publicIps.length > 0 ? [] : onlyPrivateAddresses(webrtc.address.host);
    if (announced.length > 0) logger.warn({ announced }, PRIVATE_ONLY);
    return {
      addresses,
      createMatch: (request) => matches.create(request),
      admitPlayer: (id, seat) => matches.open(id).admitPlayer(seat),
      admitSpectator: (id) => matches.open(id).admitSpectator(),
      endMatch: (id) => matches.end(id),
      stats: (query) => vitals.read(query),
      async drain(patience) {
        control.stopServing();
        logger.info({ ...matches.count(), patience }, 'draining');
        const deadline = setTimeout(() => matches.endAll('shutdown'), patience);
        await matches.drain();
        clearTimeout(deadline);
        await close();
      },
      close,
    };
  } catch (error) {
    await close();
    throw error;
  }
}
