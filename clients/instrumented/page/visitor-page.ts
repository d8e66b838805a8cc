import { createBirpc } from 'birpc';
import { describeThrown } from './crashes.ts';
import { DISMISSED, type LabPage, labSocketUrl, type VisitorPage } from './messages.ts';
import { measureScore } from './score.ts';

/** In ms. */
const RETRY_AFTER = 1000;
const TICKS = 20;
const HIDDEN = 4001;

type MatchWindow = Window & { readonly lab: LabPage; readonly loaded: Promise<unknown> };

/** The step of this page's clock, in ms. */
function timerGrain(): number {
  const ticks = [performance.now()];
  while (ticks.length <= TICKS) {
    const now = performance.now();
    if (now > ticks[ticks.length - 1]) ticks.push(now);
  }
  return Math.min(...ticks.slice(1).map((tick, index) => tick - ticks[index]));
}

/** Each match has a frame of its own, so that it starts with a new copy of the game and ends with nothing left. */
function visitorCalls(say: (text: string) => void): VisitorPage {
  let frame: HTMLIFrameElement | undefined;
  let matches = 0;
  const match = (): MatchWindow => frame?.contentWindow as MatchWindow;
  const clear = async (): Promise<void> => {
    frame?.remove();
    say('Waiting for the next match. Keep this page in front, and the screen on.');
  };
  return {
    async describe(scoringTime) {
      say('Measuring this device. Keep this page in front, and the screen on.');
      await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
      const facts = { score: measureScore(scoringTime), userAgent: navigator.userAgent, timerGrain: timerGrain() };
      await clear();
      return facts;
    },
    async open(setUp) {
      await clear();
      say(`Playing match ${++matches}. The game is not shown. Keep this page in front, and the screen on.`);
      // One that is hidden may get no frames.
      const own = Object.assign(document.createElement('iframe'), { src: 'match', width: '8', height: '8' });
      own.style.border = '0';
      frame = own;
      await new Promise((resolve) => document.body.appendChild(own).addEventListener('load', resolve));
      await match().loaded;
      await match().lab.open(setUp);
    },
    // The frame's own: after a device has slept, two documents' clocks may differ.
    now: async () => match().performance.timeOrigin + match().performance.now(),
    next: () => match().lab.next(),
    tell: async (order) => match().lab.tell(order),
    finish: () => match().lab.finish(),
    clear,
  };
}

/** The page on which a browser waits for the lab's matches. It is there only while it is in sight. */
export function runVisitorPage(): void {
  const say = (text: string): void => document.querySelector('p')?.replaceChildren(text);
  const calls = visitorCalls(say);

  function connect(): void {
    if (document.hidden) return void setTimeout(connect, RETRY_AFTER);
    const socket = new WebSocket(labSocketUrl());
    // A hidden page gets no frames and few timers, so its figures would be false.
    document.onvisibilitychange = () =>
      document.hidden && socket.close(HIDDEN, 'its page was hidden, as by a locked screen');
    createBirpc(calls, {
      post: (text) => socket.readyState === socket.OPEN && socket.send(text),
      on: (listener) => socket.addEventListener('message', ({ data }) => listener(data)),
      serialize: (message) => JSON.stringify({ ...message, e: message.e && describeThrown(message.e) }),
      deserialize: JSON.parse,
    });
    socket.addEventListener('close', ({ code, reason }) => {
      calls.clear();
      say(code === DISMISSED ? reason : 'The lab cannot be reached. Trying again…');
      if (code !== DISMISSED) setTimeout(connect, RETRY_AFTER);
    });
  }

  say('Connecting…');
  connect();
}
