import { type Caller, type Routes, routesFor } from '../../../clients/internal.ts';
import type { MatchPlan, TransportName } from '../../plan/match-plan.ts';
import type { VirtualNetwork } from './network.ts';

const NEVER = Number.POSITIVE_INFINITY;

/** The round trips that open a connection, and the ms before one that was lost is tried again, at first and at most. */
const HANDSHAKES = {
  // The cookie.
  udp: { rounds: 1, pause: 200, longestPause: 200 },
  // TCP and the upgrade.
  websocket: { rounds: 2, pause: 1000, longestPause: NEVER },
  // ICE, two for DTLS, and two for SCTP. The offer passes the link by, as in the `browser` runner.
  webrtc: { rounds: 5, pause: 250, longestPause: 1000 },
} as const;

interface Handshake {
  readonly transport: TransportName;
  readonly caller: Caller;
  rounds: number;
  pause: number;
  nextAt: number;
}

/** One player's end of its connections. The first is open at once, since the live runners open it on a perfect link. */
export class VirtualSocket {
  /** When a handshake goes on. */
  nextWakeAt = NEVER;
  private readonly handshakes = new Set<Handshake>();
  private caller: Caller | undefined;
  private hasOpened = false;
  private now = (): number => 0;

  constructor(
    private readonly network: VirtualNetwork,
    private readonly player: number,
    private readonly transport: MatchPlan['transport'],
  ) {}

  routes(now: () => number): Routes {
    this.now = now;
    return routesFor(this.transport, (name) => ({ name, dial: (caller, signal) => this.dial(name, caller, signal) }));
  }

  wake(): void {
    for (const handshake of this.handshakes) if (handshake.nextAt <= this.now()) this.advance(handshake);
    this.nextWakeAt = Math.min(...Array.from(this.handshakes, ({ nextAt }) => nextAt));
  }

  /** False if no connection is open to take it. */
  deliver(bytes: Uint8Array): boolean {
    const { caller } = this;
    caller?.onPacket(bytes);
    return caller !== undefined;
  }

  private dial(transport: TransportName, caller: Caller, signal: AbortSignal): void {
    if (!this.network.lets(this.player, transport)) return;
    const { rounds, pause } = HANDSHAKES[transport];
    const handshake = { transport, caller, rounds: this.hasOpened ? rounds : 0, pause, nextAt: this.now() };
    this.handshakes.add(handshake);
    signal.addEventListener('abort', () => this.handshakes.delete(handshake));
    this.wake();
  }

  private advance(handshake: Handshake): void {
    const { pause, longestPause } = HANDSHAKES[handshake.transport];
    if (handshake.rounds === 0) {
      this.open(handshake);
      return;
    }
    const answeredAt = this.network.exchange(this.player, this.now());
    const isLost = answeredAt === NEVER;
    handshake.nextAt = isLost ? this.now() + handshake.pause : answeredAt;
    handshake.pause = isLost ? Math.min(2 * handshake.pause, longestPause) : pause;
    if (!isLost) handshake.rounds--;
  }

  /** Of two open connections the network carries the one that the player sends on. */
  private open(handshake: Handshake): void {
    const { network, player } = this;
    const { caller, transport } = handshake;
    this.handshakes.delete(handshake);
    this.hasOpened = true;
    caller.onOpen({
      send: (bytes) => {
        if (this.caller !== caller) network.open(player, transport);
        this.caller = caller;
        network.send(player, 'up', bytes, this.now());
      },
      close: () => {
        if (this.caller === caller) this.caller = undefined;
      },
    });
  }
}
