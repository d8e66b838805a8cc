import { promisify } from 'node:util';
import { type handleUnaryCall, type Metadata, Server, ServerCredentials, status } from '@grpc/grpc-js';
import { ReflectionService } from '@grpc/reflection';
import { HealthImplementation } from 'grpc-health-check';
import { NoRoomError } from '../../engine/internal.ts';
import { HostedMatch, type MatchOutcome } from '../matches/hosted-match.ts';
import { type MatchTable, RelayUnavailableError } from '../matches/match-table.ts';
import type { MatchRequest } from '../matches/request.ts';
import { type Address, formatAddress, type RelayOptions, type Simulation } from '../options.ts';
import type { Listener } from '../transports/http-port.ts';
import type { Vitals } from '../vitals.ts';
import { isAuthorised } from './access.ts';
import { definition, RelayService } from './definition.ts';
import type { CreateMatchRequest__Output } from './generated/zerolag/relay/v1/CreateMatchRequest.ts';
import type { RelayHandlers } from './generated/zerolag/relay/v1/Relay.ts';
import { streamNews } from './news.ts';

const SERVICE_NAMES = ['', 'zerolag.relay.v1.Relay'];
const MAX_REQUEST_BYTES = 256 * 1024;
/** How long watchers have to read their outcomes at shutdown, in ms. */
const CLOSING_TIME = 1000;

export interface ControlPort extends Listener {
  stopServing(): void;
}

class StatusError extends Error {
  constructor(
    readonly code: status,
    message: string,
  ) {
    super(message);
  }
}

export async function listenControl(
  address: Address,
  { tls, controlToken }: RelayOptions,
  matches: MatchTable,
  vitals: Vitals,
): Promise<ControlPort> {
  const server = new Server({ 'grpc.max_receive_message_length': MAX_REQUEST_BYTES, 'grpc.enable_channelz': 0 });
  const health = new HealthImplementation(Object.fromEntries(SERVICE_NAMES.map((name) => [name, 'SERVING'])));
  health.addToServer(server);
  new ReflectionService(definition).addToServer(server);
  server.addService(RelayService.service, handlers(matches, vitals, controlToken));
  const credentials = tls
    ? ServerCredentials.createSsl(null, [{ cert_chain: Buffer.from(tls.cert), private_key: Buffer.from(tls.key) }])
    : ServerCredentials.createInsecure();
  const port = await promisify(server.bindAsync.bind(server))(formatAddress(address), credentials);
  return {
    address: { host: address.host, port },
    stopServing() {
      for (const name of SERVICE_NAMES) health.setStatus(name, 'NOT_SERVING');
    },
    async close() {
      const deadline = setTimeout(() => server.forceShutdown(), CLOSING_TIME);
      await new Promise((resolve) => server.tryShutdown(resolve));
      clearTimeout(deadline);
    },
  };
}

function handlers(matches: MatchTable, vitals: Vitals, token: string | undefined): RelayHandlers {
  const admit = (metadata: Metadata): void => {
    if (isAuthorised(metadata.get('authorization')[0], token)) return;
    throw new StatusError(status.UNAUTHENTICATED, 'the control token is missing or wrong');
  };
  const find = (id: string): HostedMatch | MatchOutcome => {
    const match = matches.find(id);
    if (!match) throw new StatusError(status.NOT_FOUND, `there is no match ${id}`);
    return match;
  };
  const running = (id: string): HostedMatch => {
    const match = find(id);
    if (match instanceof HostedMatch) return match;
    throw new StatusError(status.FAILED_PRECONDITION, `the match is over: ${match.error ?? match.reason}`);
  };
  function unary<Request, Response>(answer: (request: Request) => Response): handleUnaryCall<Request, Response> {
    return (call, callback) => {
      try {
        admit(call.metadata);
        callback(null, answer(call.request));
      } catch (error) {
        callback(statusOf(error));
      }
    };
  }
  return {
    CreateMatch: unary((request) => {
      const ticket = matches.create(requestOf(request));
      return { ...ticket, tokens: [...ticket.tokens] };
    }),
    AdmitPlayer: unary(({ id, seat }) => running(id).admitPlayer(seat)),
    AdmitSpectator: unary(({ id }) => running(id).admitSpectator()),
    GetTraffic: unary(({ id }) => ({ traffic: [...find(id).traffic] })),
    EndMatch: unary(({ id }) => {
      matches.end(id);
      return {};
    }),
    GetStats: unary((request) => vitals.read(request)),
    WatchMatch(call) {
      try {
        admit(call.metadata);
        streamNews(running(call.request.id), call);
      } catch (error) {
        call.emit('error', statusOf(error));
      }
    },
  };
}

function requestOf(message: CreateMatchRequest__Output): MatchRequest {
  return {
    settings: JSON.parse(message.settingsJson || '{}') ?? {},
    rules: message.rulesJson ? JSON.parse(message.rulesJson) : undefined,
    game: message.game || undefined,
    simulate: message.simulate && (message[message.simulate] as Simulation),
    important: message.important,
    emptySeats: message.emptySeats,
    maxSpectators: message.maxSpectators,
    spectatorDelay: message.spectatorDelay,
    recover: message.recover,
  };
}

function statusOf(error: unknown): { code: status; details: string } {
  const details = error instanceof Error ? error.message : String(error);
  if (error instanceof StatusError) return { code: error.code, details };
  if (error instanceof NoRoomError) return { code: status.FAILED_PRECONDITION, details };
  if (error instanceof RelayUnavailableError) {
    return { code: error.reason === 'full' ? status.RESOURCE_EXHAUSTED : status.UNAVAILABLE, details };
  }
  const isCallersFault = error instanceof RangeError || error instanceof SyntaxError;
  return { code: isCallersFault ? status.INVALID_ARGUMENT : status.INTERNAL, details };
}
