import type { GameModule } from '../../../engine/internal.ts';
import { positionsOf } from './playback.ts';

export const SCREEN = { width: 960, height: 600 };

const NO_OFFSET = { x: 0, y: 0 };
const MARGIN = 24;
/** How strongly what really happened shows through a player's screen. */
const GHOST = 0.35;

/** Draws states with the game's own `draw`, or else as a dot for each of its `positions`. */
export class Painter {
  /** Of all the dots so far. It only grows, so that the picture keeps still. */
  private readonly bounds = { left: Infinity, top: Infinity, right: -Infinity, bottom: -Infinity };
  private readonly ghost = Object.assign(document.createElement('canvas'), SCREEN);

  constructor(private readonly module: GameModule) {}

  paint(canvas: HTMLCanvasElement, state: unknown, player: number | undefined): void {
    const context = canvas.getContext('2d') as CanvasRenderingContext2D;
    context.reset();
    if (this.module.draw) this.module.draw(context, { state, player, status: undefined, offsetOf: () => NO_OFFSET });
    else this.dots(context, state);
  }

  /** Lays the true state faintly over a player's screen: only what was mispredicted shows twice. */
  overlay(canvas: HTMLCanvasElement, truth: unknown, player: number): void {
    this.paint(this.ghost, truth, player);
    const context = canvas.getContext('2d') as CanvasRenderingContext2D;
    context.resetTransform();
    context.globalAlpha = GHOST;
    context.drawImage(this.ghost, 0, 0);
  }

  private dots(context: CanvasRenderingContext2D, state: unknown): void {
    const { bounds } = this;
    const places = [...positionsOf(this.module.game, state).values()];
    for (const [x, y] of places) {
      [bounds.left, bounds.right] = [Math.min(bounds.left, x), Math.max(bounds.right, x)];
      [bounds.top, bounds.bottom] = [Math.min(bounds.top, y), Math.max(bounds.bottom, y)];
    }
    const fit = (pixels: number, units: number): number => (pixels - 2 * MARGIN) / Math.max(1, units);
    const scale = Math.min(
      fit(SCREEN.width, bounds.right - bounds.left),
      fit(SCREEN.height, bounds.bottom - bounds.top),
    );
    context.fillStyle = '#10151d';
    context.fillRect(0, 0, SCREEN.width, SCREEN.height);
    context.fillStyle = '#56b4e9';
    for (const [x, y] of places) {
      const across = SCREEN.width / 2 + (x - (bounds.left + bounds.right) / 2) * scale;
      const down = SCREEN.height / 2 + (y - (bounds.top + bounds.bottom) / 2) * scale;
      context.beginPath();
      context.arc(across, down, 9, 0, 2 * Math.PI);
      context.fill();
    }
  }
}
