import type { IncomingMessage, RequestListener } from 'node:http';
import { json } from 'node:stream/consumers';
import { z } from 'zod';
import type { TransportContext } from '../connection.ts';
import type { WebRtcPort } from './webrtc.ts';

const MAX_OFFER_BYTES = 16 * 1024;
/** What an offer takes from its seat's budget, in packets: about what it costs the relay. */
const OFFER_COST = 300;
const offerSchema = z.object({ token: z.string(), sdp: z.string() });

// The token is the only credential, and no cookie is read, so any page may call.
const CORS = {
  'access-control-allow-origin': '*',
  'access-control-allow-headers': 'content-type',
  'access-control-allow-methods': 'POST',
  'access-control-max-age': '86400',
};

type Reply = readonly [status: number, body: string];

/** `POST /webrtc` with `{ token, sdp }`, an offer, is answered with `{ sdp }`. */
export function signalling(webrtc: WebRtcPort, context: TransportContext): RequestListener {
  return async (request, response) => {
    const [status, body] = await reply(request, webrtc, context);
    const type = status === 200 ? 'application/json' : 'text/plain';
    response.writeHead(status, { ...CORS, 'content-type': type, connection: 'close' }).end(body);
  };
}

async function reply(request: IncomingMessage, webrtc: WebRtcPort, context: TransportContext): Promise<Reply> {
  if (request.url !== '/webrtc') return [404, 'This is a ZeroLag relay: WebSocket is at /play, WebRTC at /webrtc.'];
  if (request.method === 'OPTIONS') return [204, ''];
  if (request.method !== 'POST') return [405, 'POST an offer.'];
  if (!(Number(request.headers['content-length']) <= MAX_OFFER_BYTES)) {
    return [413, `An offer needs a Content-Length of at most ${MAX_OFFER_BYTES}.`];
  }
  const offer = offerSchema.safeParse(await json(request).catch(() => undefined)).data;
  if (!offer) return [400, 'The body must be JSON: { "token": …, "sdp": … }.'];
  const seat = context.seatOf(offer.token);
  if (!seat) return [403, 'The token is unknown, or its match is over.'];
  if (!seat.budget.spend(performance.now(), OFFER_COST)) return [429, 'Too many offers under this token.'];
  try {
    return [200, JSON.stringify({ sdp: await webrtc.answer(offer.sdp, seat) })];
  } catch (error) {
    return [400, `The offer cannot be used: ${String(error)}`];
  }
}
