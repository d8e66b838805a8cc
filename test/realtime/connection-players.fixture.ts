import { connect, httpSignalling, webRtcTransport } from '../../clients/index.ts';
import { PageThread } from '../../clients/instrumented/page/page-thread.ts';
import { UNTHROTTLED } from '../../clients/instrumented/player-plan.ts';
import module from './slow-loader.fixture.ts';

// Players for a page, of which it holds many at once. Each resolves to its error, and to how many commands it issued.

/** Plays the shipped client's `Match`, in a page or in Node. */
export async function playShipped(connecting) {
  let issued = 0;
  const match = await connecting.catch((error) => ({ ended: error }));
  const timer = setInterval(() => match.issue?.('pull', {}) && issued++, 500);
  const error = await match.ended;
  clearInterval(timer);
  return { issued, error: error?.message ?? null };
}

const urlOf = ({ websocket }) => `http://${websocket.host}:${websocket.port}`;

function signalling({ relay, token }) {
  const candidate = `a=candidate:1 1 UDP 2122317823 ${relay.webrtc.host} ${relay.webrtc.port} typ host\r\n`;
  const ask = httpSignalling(urlOf(relay), token);
  return async (offer, signal) => (await ask(offer, signal)).replace(/(^a=candidate:.*\r?\n)+/m, candidate);
}

export function playPage(options) {
  const transport = options.transport === 'webrtc' ? webRtcTransport(signalling(options)) : options.transport;
  const worker = new Worker('worker.js', { type: 'module' });
  return playShipped(connect(module.game, { ...options, relay: urlOf(options.relay), transport, worker }));
}

const threads = new Map();

export function playLab(options) {
  const { relay, token, transport, patience, seconds } = options;
  const device = { ...UNTHROTTLED, frameRate: 0 };
  const measured = { from: 0, to: seconds * 1000 };
  const plan = { player: 0, seed: 1, device, script: module.bots.puller, measured, freezes: [], patience };
  return new Promise((resolve) => {
    const thread = new PageThread(module, { plan, token, transport, address: relay.websocket }, async (notice) => {
      if (notice.kind === 'offer') {
        const answer = await signalling(options)(notice.sdp).then(
          (sdp) => ({ sdp }),
          ({ name, message }) => ({ sdp: null, refusal: name === 'RefusedError' ? message : undefined }),
        );
        thread.obey({ kind: 'answer', ...answer });
      } else if (notice.kind === 'finished' || notice.kind === 'crashed') {
        const issued = thread.takeEvents().filter(({ kind }) => kind === 'issued').length;
        resolve({ issued, error: notice.reason ?? null });
      }
    });
    threads.set(token, thread);
    thread.running.then(() => thread.obey({ kind: 'join' }));
  });
}

export const startLab = ({ token, origin }) => threads.get(token).obey({ kind: 'start', origin });
