import { type GameModule, type Scene, SinglePlayer } from '../../../engine/internal.ts';
import type { ClientEvent } from '../events.ts';
import { Recorder } from '../recorder.ts';
import type { ToPlayPage } from './messages.ts';

/** A hidden tab gets no frames. Time in the game goes on by this many ms at most between two, so it pauses. */
const LONGEST_FRAME = 250;

/** Linear mode, with its frames measured as a lab client's are. */
export class Alone {
  private readonly match: SinglePlayer<unknown, GameModule['game']['commands']>;
  private readonly events: ClientEvent[] = [];

  constructor(
    { game }: GameModule,
    { settings: { seed, options, stepRate }, plan }: Extract<ToPlayPage, { kind: 'alone' }>,
    show: (scene: Scene<unknown>, now: number) => void,
    onOver: () => void,
  ) {
    this.match = new SinglePlayer(game, { seed, options, stepRate });
    const recorder = new Recorder(plan, (event) => this.events.push(event), true);
    let time = 0;
    let drawnAt = performance.now();
    const frame = (): void => {
      const now = performance.now();
      time += Math.min(now - drawnAt, LONGEST_FRAME);
      drawnAt = now;
      show(this.match.frame(time), now);
      recorder.frame({ step: this.match.step, waveStep: this.match.step, corrections: [] }, time);
      recorder.worked('view', performance.now() - now, time);
      if (this.match.isOver || time >= plan.measured.to) onOver();
      else requestAnimationFrame(frame);
    };
    requestAnimationFrame(frame);
  }

  issue(command: string, args: unknown): void {
    this.match.issue(command, args);
  }

  takeEvents(): ClientEvent[] {
    return this.events.splice(0);
  }
}
