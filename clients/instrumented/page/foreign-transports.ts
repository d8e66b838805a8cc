// Leads a page's WebRTC and WebTransport through its player's link. The browser's proxy takes all else there.

/** The player's end of its link, for UDP. */
export interface DatagramLink {
  readonly host: string;
  readonly port: number;
}

/** What the page tells the lab. */
export type TransportNotice =
  | { readonly kind: 'webTransport'; readonly url: string; readonly hasHashes: boolean }
  /** A connection was offered these addresses, none of which is UDP on IPv4. */
  | { readonly kind: 'unreachable'; readonly candidates: readonly string[] };

type Tell = (notice: TransportNotice) => void;

/** The lab's TURN server takes any. A browser has to have one. */
export const TURN_USER = { username: 'player', credential: 'zerolag' } as const;

/** In ms: for the other end to offer all its addresses. */
const TIME_TO_OFFER = 5000;
const COUNTING_PERIOD = 1000;

function forceRelay({ host, port }: DatagramLink): void {
  const forced = (own?: RTCConfiguration): RTCConfiguration => ({
    ...own,
    iceTransportPolicy: 'relay',
    iceServers: [{ urls: `turn:${host}:${port}?transport=udp`, ...TURN_USER }],
  });
  const { prototype } = RTCPeerConnection;
  prototype.setConfiguration = new Proxy(prototype.setConfiguration, {
    apply: (set, connection, [own]) => set.call(connection, forced(own)),
  });
  const relayed = new Proxy(RTCPeerConnection, {
    construct: (original, [own, ...rest], derived) => Reflect.construct(original, [forced(own), ...rest], derived),
  });
  prototype.constructor = relayed;
  Object.assign(window, { RTCPeerConnection: relayed, webkitRTCPeerConnection: relayed });
}

function checkOffer({ remoteDescription, signalingState }: RTCPeerConnection, tell: Tell): void {
  if (signalingState === 'closed') return;
  const offered = remoteDescription?.sdp.matchAll(/^a=candidate:\S+ \d+ (\S+) \d+ (\S+) (\d+)/gm) ?? [];
  const candidates = Array.from(offered, ([, protocol, host, port]) => `${protocol.toUpperCase()} ${host} ${port}`);
  const isReachable = (candidate: string): boolean => /^UDP [\d.]+ /.test(candidate);
  if (candidates.length > 0 && !candidates.some(isReachable)) tell({ kind: 'unreachable', candidates });
}

/** Returns the way to read how many bytes the connections have received, by the browser's count. */
function watchConnections(tell: Tell): () => Promise<number> {
  const { prototype } = RTCPeerConnection;
  const { getStats } = prototype;
  const received = new Map<RTCPeerConnection, number>();

  /** A closed connection has forgotten its count, so the last one that was read stands. */
  async function count(): Promise<number> {
    for (const connection of received.keys()) {
      if (connection.signalingState === 'closed') continue;
      let bytes = 0;
      (await getStats.call(connection)).forEach(({ type, bytesReceived = 0 }) => {
        if (type === 'transport') bytes += bytesReceived;
      });
      received.set(connection, Math.max(bytes, received.get(connection) ?? 0));
    }
    return [...received.values()].reduce((sum, bytes) => sum + bytes, 0);
  }

  // Libraries make a connection only to see what the browser can do. One with a remote end is in use.
  prototype.setRemoteDescription = new Proxy(prototype.setRemoteDescription, {
    apply(set, connection, args) {
      if (received.size === 0) setInterval(count, COUNTING_PERIOD);
      if (!received.has(connection)) {
        received.set(connection, 0);
        setTimeout(checkOffer, TIME_TO_OFFER, connection, tell);
      }
      return Reflect.apply(set, connection, args);
    },
  });
  return count;
}

function redirectWebTransport({ host, port }: DatagramLink, tell: Tell): void {
  window.WebTransport = new Proxy(WebTransport, {
    construct(original, [named, options], derived) {
      // The browser refuses it in its own words.
      if (!URL.canParse(named)) return Reflect.construct(original, [named, options], derived);
      const url = Object.assign(new URL(named), { hostname: host, port });
      const transport = Reflect.construct(original, [url, options], derived);
      tell({ kind: 'webTransport', url: String(named), hasHashes: options?.serverCertificateHashes?.length > 0 });
      return transport;
    },
  });
}

/** Returns the way to read how many bytes this document's WebRTC connections have received. */
export function leadThrough(link: DatagramLink, tell: Tell): () => Promise<number> {
  forceRelay(link);
  // Only a secure context has it.
  if (typeof WebTransport !== 'undefined') redirectWebTransport(link, tell);
  return watchConnections(tell);
}
