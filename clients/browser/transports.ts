import { RefusedError, type Transport } from '../core/transport.ts';
import { adoptChannel } from './channel.ts';

/** An ordered stream: one lost packet holds up all that follow it. `relay` is the relay's `http(s)` or `ws(s)` URL. */
export function webSocketTransport(relay: string | URL): Transport {
  const url = endpoint(relay, 'play', 'ws');
  return (listener, signal) => {
    const socket = new WebSocket(url);
    return adoptChannel(socket, () => socket.close(), listener, signal).opened;
  };
}

/** Takes a WebRTC offer to the relay, and returns its answer. Both are SDP. */
export type Signalling = (offer: string, signal: AbortSignal) => Promise<string>;

/** Datagrams: a data channel that neither orders nor resends. The relay has a public address, so no STUN is asked. */
export function webRtcTransport(signalling: Signalling): Transport {
  return (listener, signal) => {
    const peer = new RTCPeerConnection({ iceServers: [] });
    const channel = peer.createDataChannel('zerolag', { negotiated: true, id: 0, ordered: false, maxRetransmits: 0 });
    const { opened, lose } = adoptChannel(channel, () => peer.close(), listener, signal);
    peer.addEventListener('connectionstatechange', () => {
      if (peer.connectionState === 'failed') lose(new Error("the relay's UDP port could not be reached"));
    });
    negotiate(peer, signalling, signal).catch(lose);
    return opened;
  };
}

async function negotiate(peer: RTCPeerConnection, signalling: Signalling, signal: AbortSignal): Promise<void> {
  // The offer is taken before any candidate is gathered: the relay learns the address from the first packet.
  const offer = await peer.createOffer();
  await peer.setLocalDescription(offer);
  await peer.setRemoteDescription({ type: 'answer', sdp: await signalling(offer.sdp ?? '', signal) });
}

/** Signalling through the relay's own HTTP endpoint. */
export function httpSignalling(relay: string | URL, token: string): Signalling {
  const url = endpoint(relay, 'webrtc', 'http');
  return async (sdp, signal) => {
    const request = { method: 'POST', body: JSON.stringify({ token, sdp }), signal };
    const response = await fetch(url, request).catch((cause) => {
      throw new Error(`the relay could not be reached at ${url}`, { cause });
    });
    if (response.ok) return ((await response.json()) as { sdp: string }).sdp;
    const Refusal = response.status === 403 ? RefusedError : Error;
    throw new Refusal(`the relay refused the connection: ${await response.text()}`);
  };
}

/** Keeps the relay's TLS and the path that a reverse proxy may have put before it. */
export function endpoint(relay: string | URL, name: string, scheme: 'ws' | 'http'): string {
  const { protocol, host, pathname } = new URL(relay);
  const secure = /^(?:http|ws)(s?):$/.exec(protocol)?.[1];
  if (secure === undefined) throw new TypeError(`${relay} is not an http(s) or ws(s) URL`);
  return `${scheme}${secure}://${host}${pathname.replace(/\/?$/, '/')}${name}`;
}
