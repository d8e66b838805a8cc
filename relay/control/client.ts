import { credentials, Metadata, type requestCallback } from '@grpc/grpc-js';
import { service as healthService } from 'grpc-health-check';
import type { AuthorityEvent, PeerTraffic } from '../../engine/internal.ts';
import type { MatchOutcome } from '../matches/hosted-match.ts';
import type { MatchRequest, MatchTicket, PlayerTicket, SpectatorTicket } from '../matches/request.ts';
import { type Address, formatAddress } from '../options.ts';
import type { RelayStats, StatsQuery } from '../vitals.ts';
import { RelayService } from './definition.ts';
import { eventFromMessage } from './event-messages.ts';
import type { MatchNews__Output } from './generated/zerolag/relay/v1/MatchNews.ts';
import type { RelayClient } from './generated/zerolag/relay/v1/Relay.ts';

const CALL_TIME = 15_000;

export interface ControlAccess {
  readonly token?: string;
  /** True trusts the system's authorities; `ca` is the PEM text of another. */
  readonly tls?: boolean | { readonly ca: string };
}

export interface MatchWatch {
  /** Settles after the last event. Rejects if the relay is lost, or on `cancel`. */
  readonly outcome: Promise<MatchOutcome>;
  cancel(): void;
}

/** A relay's gRPC control, as promises. Calls reject with a gRPC `ServiceError`. */
export class RelayControl {
  private readonly client: RelayClient;
  private readonly metadata = new Metadata();

  constructor(address: Address, { token, tls }: ControlAccess = {}) {
    const authority = typeof tls === 'object' ? Buffer.from(tls.ca) : null;
    const security = tls ? credentials.createSsl(authority) : credentials.createInsecure();
    // A proxy named in the environment is for the web, and cannot reach a private control port.
    this.client = new RelayService(formatAddress(address), security, { 'grpc.enable_http_proxy': 0 });
    if (token) this.metadata.set('authorization', `Bearer ${token}`);
  }

  createMatch({
    settings = {},
    rules,
    game,
    simulate,
    emptySeats = [],
    ...others
  }: MatchRequest): Promise<MatchTicket> {
    const request = {
      ...others,
      settingsJson: JSON.stringify(settings),
      rulesJson: rules && JSON.stringify(rules),
      game,
      emptySeats: [...emptySeats],
      ...(typeof simulate === 'number' ? { share: simulate } : { mode: simulate }),
    };
    return answerOf((done) => this.client.createMatch(request, this.metadata, deadline(), done));
  }

  /** To the seat that is named, or to the first that is empty or was left for good. */
  admitPlayer(id: string, seat?: number): Promise<PlayerTicket> {
    return answerOf((done) => this.client.admitPlayer({ id, seat }, this.metadata, deadline(), done));
  }

  admitSpectator(id: string): Promise<SpectatorTicket> {
    return answerOf((done) => this.client.admitSpectator({ id }, this.metadata, deadline(), done));
  }

  /** Every event after this resolves is delivered, with its times in ms since 1970. */
  watchMatch(id: string, onEvent: (event: AuthorityEvent) => void): Promise<MatchWatch> {
    const call = this.client.watchMatch({ id }, this.metadata);
    const outcome = new Promise<MatchOutcome>((resolve, reject) => {
      call.on('error', reject).on('data', (news: MatchNews__Output) => {
        for (const event of news.events) onEvent(eventFromMessage(event));
        if (!news.outcome) return;
        const { reason, error = null, traffic } = news.outcome;
        resolve({ reason: reason as MatchOutcome['reason'], error, traffic });
      });
    });
    return new Promise((resolve, reject) => {
      call.once('data', () => resolve({ outcome, cancel: () => call.cancel() }));
      outcome.catch(reject);
    });
  }

  async traffic(id: string): Promise<PeerTraffic[]> {
    const answer = await answerOf<{ traffic: PeerTraffic[] }>((done) =>
      this.client.getTraffic({ id }, this.metadata, deadline(), done),
    );
    return answer.traffic;
  }

  async endMatch(id: string): Promise<void> {
    await answerOf((done) => this.client.endMatch({ id }, this.metadata, deadline(), done));
  }

  stats(query: StatsQuery = {}): Promise<RelayStats> {
    return answerOf((done) => this.client.getStats(query, this.metadata, deadline(), done));
  }

  /** Whether it takes matches: false while it drains, and if it cannot be reached. */
  health(): Promise<boolean> {
    const { path, requestSerialize, responseDeserialize } = healthService.Check;
    return new Promise((resolve) => {
      this.client.makeUnaryRequest(
        path,
        requestSerialize,
        responseDeserialize,
        { service: '' },
        deadline(),
        (_, answer) => resolve((answer as { status: string } | undefined)?.status === 'SERVING'),
      );
    });
  }

  close(): void {
    this.client.close();
  }
}

function deadline(): { deadline: number } {
  return { deadline: Date.now() + CALL_TIME };
}

function answerOf<Answer>(call: (done: requestCallback<Answer>) => unknown): Promise<Answer> {
  return new Promise((resolve, reject) => call((error, answer) => (error ? reject(error) : resolve(answer as Answer))));
}
