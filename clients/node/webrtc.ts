import { EventEmitter, once } from 'node:events';
import { request as httpRequest, type IncomingMessage } from 'node:http';
import { request as httpsRequest } from 'node:https';
import { text } from 'node:stream/consumers';
import { PeerConnection } from 'node-datachannel';
import { type Connection, RefusedError } from '../core/transport.ts';
import { authorityOf, type Endpoint, type TransportOptions, urlOf } from './transport.ts';

/** Closing the peer connection at once would lose the last packets, in ms. */
const CLOSING_TIME = 50;

export async function openWebRtc(options: TransportOptions): Promise<Connection> {
  const { relay, signal, onPacket, onClose } = options;
  const peer = new PeerConnection('relay', { iceServers: [], disableAutoNegotiation: true });
  const channel = peer.createDataChannel('zerolag', { negotiated: true, id: 0, unordered: true, maxRetransmits: 0 });
  const events = new EventEmitter().on('error', () => undefined);
  const lose = (): void => void events.emit('error', new Error('the data channel closed'));
  channel.onOpen(() => events.emit('open'));
  channel.onMessage((message) => events.emit('packet', message));
  channel.onClosed(lose);
  peer.onStateChange((state) => (state === 'failed' || state === 'closed') && lose());
  const release = (): void => {
    channel.close();
    peer.close();
  };
  try {
    peer.setLocalDescription('offer');
    const answer = await postOffer(peer.localDescription()?.sdp ?? '', options);
    peer.setRemoteDescription(relay.webrtc ? redirect(answer, relay.webrtc) : answer, 'answer');
    await once(events, 'open', { signal });
  } catch (error) {
    release();
    throw error;
  }
  let isOpen = true;
  const close = (): void => {
    if (isOpen) setTimeout(release, CLOSING_TIME);
    isOpen = false;
  };
  events.on('packet', (bytes) => isOpen && onPacket(bytes));
  events.on('error', () => {
    if (!isOpen) return;
    close();
    onClose();
  });
  const send = (bytes: Uint8Array): void => {
    try {
      if (isOpen) channel.sendMessageBinary(bytes);
    } catch {
      // The library's own thread has closed the channel, and the news is on its way.
    }
  };
  return { send, close };
}

async function postOffer(sdp: string, { relay, token, signal }: TransportOptions): Promise<string> {
  const request = relay.tls ? httpsRequest : httpRequest;
  const post = request(urlOf(relay, 'http', '/webrtc'), { method: 'POST', ca: authorityOf(relay), signal });
  const [response] = (await once(post.end(JSON.stringify({ token, sdp })), 'response')) as [IncomingMessage];
  const body = await text(response);
  if (response.statusCode === 200) return (JSON.parse(body) as { sdp: string }).sdp;
  throw new (response.statusCode === 403 ? RefusedError : Error)(body);
}

function redirect(answer: string, { host, port }: Endpoint): string {
  const candidate = `a=candidate:1 1 UDP 2122317823 ${host} ${port} typ host\r\n`;
  return answer.replace(/(^a=candidate:.*\r?\n)+/m, candidate);
}
