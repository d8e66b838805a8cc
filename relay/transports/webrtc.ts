import { createSocket } from 'node:dgram';
import { once } from 'node:events';
import { isIPv6 } from 'node:net';
import { IceUdpMuxListener, PeerConnection } from 'node-datachannel';
import { MAX_PACKET_BYTES } from '../../engine/internal.ts';
import { Connection, type TransportContext } from '../connection.ts';
import type { Seat } from '../matches/seat.ts';
import type { Address } from '../options.ts';
import { ANY_ADDRESS } from './announced.ts';

const SET_UP_FACTOR = 3;
/** Closing the peer connection at once would lose the last packets, in ms. */
const CLOSING_TIME = 200;
const CANDIDATES = /^a=(candidate:|end-of-candidates).*\r?\n?/gm;
const TOP_PRIORITY = 2_122_317_823;

/** Data channels, all on one UDP port. The relay never probes a candidate: it answers whoever probes it. */
export class WebRtcPort {
  private readonly peers = new Set<PeerConnection>();
  private readonly bindAddress: string | undefined;
  /** Without it the library holds the port only while it has peers, and another program could take it. */
  private readonly holder: IceUdpMuxListener;

  private constructor(
    readonly address: Address,
    private readonly publicIps: readonly string[],
    private readonly context: TransportContext,
  ) {
    this.bindAddress = ANY_ADDRESS.includes(address.host) ? undefined : address.host;
    this.holder = new IceUdpMuxListener(address.port, this.bindAddress);
  }

  /** The library takes neither a host name nor port 0, and does not say why a port failed, so Node tries it first. */
  static async open(address: Address, publicIps: readonly string[], context: TransportContext): Promise<WebRtcPort> {
    const trial = createSocket(isIPv6(address.host) ? 'udp6' : 'udp4');
    await once(trial.bind(address.port, address.host), 'listening');
    const bound = trial.address();
    await once(trial.close(), 'close');
    return new WebRtcPort({ host: bound.address, port: bound.port }, publicIps, context);
  }

  /** Throws on an offer that cannot be used. */
  async answer(offer: string, seat: Seat): Promise<string> {
    const { port } = this.address;
    const peer = new PeerConnection('player', {
      iceServers: [],
      bindAddress: this.bindAddress,
      enableIceUdpMux: true,
      portRangeBegin: port,
      portRangeEnd: port,
      disableAutoNegotiation: true,
      maxMessageSize: MAX_PACKET_BYTES,
    });
    const connection = this.connect(peer, seat);
    try {
      const gathered = new Promise<void>((resolve) => {
        peer.onGatheringStateChange((state) => state === 'complete' && resolve());
      });
      // With the offer's candidates, packets could go round a proxy, and anyone could aim the relay at a third party.
      peer.setRemoteDescription(offer.replace(CANDIDATES, ''), 'offer');
      peer.setLocalDescription('answer');
      if (peer.gatheringState() !== 'complete') await gathered;
      return this.advertise(peer.localDescription()?.sdp ?? '');
    } catch (error) {
      connection.close(undefined, true);
      throw error;
    }
  }

  async close(): Promise<void> {
    if (this.peers.size > 0) await new Promise((resolve) => setTimeout(resolve, CLOSING_TIME));
    for (const peer of this.peers) this.release(peer);
    this.holder.stop();
  }

  private advertise(answer: string): string {
    if (this.publicIps.length === 0) return answer;
    // ICE wants a foundation and a priority of its own for each, and the local preference starts at bit 8.
    const candidates = this.publicIps.map(
      (ip, index) =>
        `a=candidate:${index + 1} 1 UDP ${TOP_PRIORITY - 256 * index} ${ip} ${this.address.port} typ host\r\n`,
    );
    return `${answer.replace(CANDIDATES, '')}${candidates.join('')}a=end-of-candidates\r\n`;
  }

  private release(peer: PeerConnection): void {
    if (this.peers.delete(peer)) peer.close();
  }

  private connect(peer: PeerConnection, seat: Seat): Connection {
    const { waitingRoom, limits } = this.context;
    const channel = peer.createDataChannel('zerolag', { negotiated: true, id: 0, unordered: true, maxRetransmits: 0 });
    const connection = new Connection(
      {
        send(bytes) {
          try {
            return channel.sendMessageBinary(bytes) ? 0 : channel.bufferedAmount();
          } catch {
            // The library's own thread has closed the channel, and the news is on its way.
            return 0;
          }
        },
        close: (abruptly) => {
          waitingRoom.leave(connection);
          const release = (): void => {
            channel.close();
            this.release(peer);
          };
          if (abruptly) release();
          else setTimeout(release, CLOSING_TIME);
        },
        onSeated: () => waitingRoom.leave(connection),
      },
      this.context,
    );
    const abandon = (): void => connection.close(undefined, true);
    channel.onMessage((message) => (typeof message === 'string' ? abandon() : connection.receive(message as Buffer)));
    channel.onClosed(abandon);
    peer.onStateChange((state) => (state === 'failed' || state === 'closed') && abandon());
    this.peers.add(peer);
    seat.offered?.close(undefined, true);
    seat.offered = connection;
    waitingRoom.enter(connection, SET_UP_FACTOR * limits.helloTime, abandon);
    return connection;
  }
}
