import arena from '../../clients/arena/index.ts';
import { connect, webRtcTransport } from '../../clients/index.ts';
import { scheduleScript } from '../../clients/instrumented/script.ts';
import type { LabPage, PlayerNotice, PlayerOrder, PlayerSetUp } from '../../clients/internal.ts';
import type { GameModule } from '../../engine/index.ts';

// A page that plays the lab's script on the public client, as a game would, and measures nothing.

const module = arena as unknown as GameModule;
const notices = new TransformStream<PlayerNotice, PlayerNotice>({}, {}, { highWaterMark: 16 });
const [writer, reader] = [notices.writable.getWriter(), notices.readable.getReader()];
const listeners = new Map<PlayerOrder['kind'], (order: PlayerOrder) => void>();

function ordered<Kind extends PlayerOrder['kind']>(kind: Kind): Promise<Extract<PlayerOrder, { kind: Kind }>> {
  return new Promise((resolve) => listeners.set(kind, resolve as (order: PlayerOrder) => void));
}

async function play({ plan, token }: PlayerSetUp, worker: Worker): Promise<void> {
  const started = ordered('start');
  const transport = webRtcTransport(async (sdp) => {
    writer.write({ kind: 'offer', sdp });
    return (await ordered('answer')).sdp ?? '';
  });
  const match = await connect(module.game, { relay: location.href, token, worker, transport });
  writer.write({ kind: 'connected' });
  const origin = (await started).origin - performance.timeOrigin;
  for (const { at, command, args } of scheduleScript(module, plan)) {
    setTimeout(() => match.issue(command, args), origin + at - performance.now());
  }
  const canvas = Object.assign(document.createElement('canvas'), { width: 640, height: 360 }).getContext('2d');
  const frame = (): void => {
    if (canvas) module.draw?.(canvas, match.frame());
    requestAnimationFrame(frame);
  };
  frame();
  const error = await match.ended;
  writer.write(error ? { kind: 'crashed', reason: error.message } : { kind: 'finished' });
}

const lab: LabPage = {
  async open(setUp) {
    const worker = new Worker('worker.js', { type: 'module' });
    await new Promise((running) => worker.addEventListener('message', running, { once: true }));
    play(setUp, worker);
  },
  next: async () => JSON.stringify((await reader.read()).value),
  tell: (order) => listeners.get(order.kind)?.(order),
  finish: async () => JSON.stringify({ events: [], record: null, lateness: { simulator: null } }),
};
Object.assign(globalThis, { lab });
