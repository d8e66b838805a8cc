import type { GameModule, Scene } from '../../../engine/internal.ts';
import { onCrash } from '../page/crashes.ts';
import { labSocketUrl } from '../page/messages.ts';
import { PageThread } from '../page/page-thread.ts';
import { measureScore } from '../page/score.ts';
import { Alone } from './alone.ts';
import { watchControls } from './controls.ts';
import type { FromPlayPage, ToPlayPage } from './messages.ts';
import { Screen } from './screen.ts';

/** In ms. */
const SCORING_TIME = 300;
const REPORT_PERIOD = 500;

/** Null where the page cannot be throttled: that takes shared memory, which one on another machine does not get. */
function ownScore(): number | null {
  if (!self.crossOriginIsolated) return null;
  // A reload should not wait for it again.
  sessionStorage.score ??= measureScore(SCORING_TIME);
  return Number(sessionStorage.score);
}

/** The page of `zerolag play`: the lab's client, with a person in place of a script. */
export async function runPage(loadGame: () => Promise<{ default: GameModule }>): Promise<void> {
  const lab = new WebSocket(labSocketUrl());
  const query = new URLSearchParams(location.search);
  const player = query.has('watch') ? null : Number(query.get('player'));
  const screen = new Screen(player);
  let match: PageThread | Alone | undefined;

  const opened = new Promise((resolve) => lab.addEventListener('open', resolve));
  const send = (message: FromPlayPage): void => {
    if (message.kind === 'finished' && message.reason) screen.end(`You are out of the match: ${message.reason}.`);
    opened.then(() => lab.readyState === WebSocket.OPEN && lab.send(JSON.stringify(message)));
  };
  // The game's code runs only once its faults can be reported.
  onCrash((reason) => send({ kind: 'crashed', reason }));
  lab.addEventListener('message', ({ data }) => {
    const message: ToPlayPage = JSON.parse(data);
    if (message.kind === 'over') screen.end(message.reason, message.seat);
    else handle(message);
  });
  lab.addEventListener('close', () => {
    screen.lose();
    if (match instanceof PageThread) match.close();
  });

  const module = (await loadGame()).default;
  await module.game.init?.();
  const canvas = screen.canvas.getContext('2d') as CanvasRenderingContext2D;
  const readControls = watchControls(screen.canvas, screen.pad);
  const control = player === null ? undefined : module.control?.((command, args) => match?.issue(command, args));
  const show = (scene: Scene<unknown>, now: number): void => {
    control?.(readControls(), scene, now);
    module.draw?.(canvas, scene);
    screen.showPlay(scene.status);
  };

  const handle = (message: Exclude<ToPlayPage, { kind: 'over' }>): void => {
    if (message.kind === 'alone') {
      screen.brief(message.briefing);
      match = new Alone(module, message, show, () => send({ kind: 'finished' }));
    } else if (message.kind === 'seated') {
      screen.brief(message.briefing);
      match = new PageThread(module, message.setUp, send, show);
    } else if (message.kind === 'readings') screen.showReadings(message.readings, message.seconds);
    else if (message.kind === 'time') send({ kind: 'time', now: performance.timeOrigin + performance.now() });
    else if (message.kind === 'warning') screen.warn(message.text);
    else if (message.kind === 'away') screen.showAway(message.players);
    else if (match instanceof PageThread) match.obey(message);
  };

  setInterval(() => match && send({ kind: 'events', events: match.takeEvents() }), REPORT_PERIOD);
  send(player === null ? { kind: 'watch' } : { kind: 'seat', player, score: ownScore() });
}
