import type { Caller } from '../../../clients/internal.ts';
import type { TransportName } from '../../plan/match-plan.ts';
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

/** One player's end of its connections. The first is open at once, since the live runners open it on a perfect link. */
export class VirtualSocket {
  /** When a handshake goes on. */
  nextWakeAt = NEVER;
  /** Call it at `nextWakeAt`. */
  wake = (): void => undefined;
  private caller: Caller | undefined;
  private hasOpened = false;

  constructor(
    private readonly network: VirtualNetwork,
    private readonly player: number,
    private readonly transport: TransportName,
  ) {}

  dial(caller: Caller, signal: AbortSignal, now: () => number): void {
    const { network, player } = this;
    const handshake = HANDSHAKES[this.transport];
    let rounds = this.hasOpened ? handshake.rounds : 0;
    let pause: number = handshake.pause;
    signal.addEventListener('abort', () => this.hangUp());
    this.wake = (): void => {
      if (rounds === 0) {
        this.open(caller, now);
        return;
      }
      const answeredAt = network.exchange(player, now());
      const isLost = answeredAt === NEVER;
      this.nextWakeAt = isLost ? now() + pause : answeredAt;
      pause = isLost ? Math.min(2 * pause, handshake.longestPause) : handshake.pause;
      if (!isLost) rounds--;
    };
    this.wake();
  }

  /** False if no connection is open to take it. */
  deliver(bytes: Uint8Array): boolean {
    const { caller } = this;
    caller?.onPacket(bytes);
    return caller !== undefined;
  }

  private open(caller: Caller, now: () => number): void {
    if (this.hasOpened) this.network.reopen(this.player);
    this.hasOpened = true;
    this.caller = caller;
    this.nextWakeAt = NEVER;
    caller.onOpen({ send: (bytes) => this.network.send(this.player, 'up', bytes, now()), close: () => this.hangUp() });
  }

  private hangUp(): void {
    this.caller = undefined;
    this.nextWakeAt = NEVER;
  }
}
