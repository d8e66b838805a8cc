import type { Game } from '../../engine/internal.ts';
import bulldozers from '../../examples/rapier/game.ts';
import type { CommandAt } from './late-player.ts';

export const game = bulldozers.game as unknown as Game;

/** Ploughs through the pile and back, so that no body falls asleep. Each command changes the input. */
export function changeEvery(period: number): CommandAt {
  return (step) =>
    step % period === 0 ? ['input', { drive: step % 480 < 240 ? -1 : 1, jump: (step / period) % 2 === 0 }] : undefined;
}
