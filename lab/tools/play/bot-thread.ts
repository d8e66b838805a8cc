// The thread of one of `play`'s bots. What it throws ends the thread, and reaches the lab with its stack.
import { parentPort, threadId, workerData } from 'node:worker_threads';
import { Alarm, type ClientEvent, LabPlayer, type PlayerPlan } from '../../../clients/internal.ts';
import { type ConnectOptions, routesTo, wavesHere } from '../../../clients/node/internal.ts';
import { loadGame } from '../../plan/games/index.ts';
import { STEPS, THREAD } from '../../run/pulse.ts';

export interface BotTask {
  /** The path of the game's module. */
  readonly game: string;
  readonly plan: PlayerPlan;
  readonly joining: Pick<ConnectOptions, 'relay' | 'token'>;
  readonly pulse: Int32Array;
}

export type BotNotice = { kind: 'connected' } | { kind: 'issued'; event: ClientEvent } | { kind: 'finished' };

/** In ms. */
const PULSE_PERIOD = 100;

const { game, plan, joining, pulse }: BotTask = workerData;
const notify = (notice: BotNotice): void => parentPort?.postMessage(notice);
const module = await loadGame(game);
pulse[THREAD] = threadId;
setInterval(() => pulse[STEPS]++, PULSE_PERIOD);

const alarm = new Alarm(() => clock((now) => player.handleTimer(now)));

function clock(work: (now: number) => void): void {
  work(performance.now());
  if (player.error) throw player.error;
  if (player.isEnded) notify({ kind: 'finished' });
  else alarm.set(player.nextWakeAt);
}

const waves = wavesHere(module.game)({
  onOutputs: (outputs) =>
    clock((now) => {
      for (const output of outputs) player.handleSimulator(output, now);
    }),
  onFailed(error) {
    throw error;
  },
});

// It has no screen, so a bot that sees looks once a step.
const player: LabPlayer = new LabPlayer(
  module,
  { ...plan, device: { ...plan.device, frameRate: 0 } },
  {
    token: joining.token,
    routes: routesTo(joining),
    now: () => performance.now(),
    clock,
    toSimulator: waves.post,
    emit: (event) => event.kind === 'issued' && notify({ kind: 'issued', event }),
    knowsCosts: false,
  },
);
player.join();
clock((now) => player.open(now));
parentPort?.on('message', (origin: number) => clock(() => player.start(origin - performance.timeOrigin)));
notify({ kind: 'connected' });
