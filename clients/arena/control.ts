import { type Controls, fixed, type Issue, type Scene } from 'zerolag-lab/engine';
import { type Commands, HEIGHT, TURN, WIDTH, type World } from './world.ts';

/** A lost move is never resent, so it is repeated at this pace, in ms. */
export const MOVE_PERIOD = 50;
export const SHOT_PERIOD = 250;

/** WASD or the arrows move, the pointer aims and fires, and the space bar dashes. */
export function control(issue: Issue<Commands>): (controls: Controls, scene: Scene<World>, now: number) => void {
  let movedAt = 0;
  let shotAt = 0;
  let heading = '';
  let wasDashing = false;
  return ({ keys, pointer, canvas }, { state, player }, now) => {
    const held = (...codes: string[]): number => Number(codes.some((code) => keys.has(code)));
    const dx = held('KeyD', 'ArrowRight') - held('KeyA', 'ArrowLeft');
    const dy = held('KeyS', 'ArrowDown') - held('KeyW', 'ArrowUp');
    if (heading !== `${dx},${dy}` || now - movedAt >= MOVE_PERIOD) {
      heading = `${dx},${dy}`;
      movedAt = now;
      issue('move', { angle: angleOf(dx, dy), moving: dx !== 0 || dy !== 0 });
    }
    if (pointer.down && player !== undefined && now - shotAt >= SHOT_PERIOD) {
      const { x, y } = state.ships.at(player);
      const angle = angleOf((pointer.x * WIDTH) / canvas.width - x, (pointer.y * HEIGHT) / canvas.height - y);
      shotAt = now;
      issue('shoot', { angle, assist: false });
    }
    if (keys.has('Space') && !wasDashing) issue('ability', {});
    wasDashing = keys.has('Space');
  };
}

export function angleOf(dx: number, dy: number): number {
  return (Math.round((fixed.atan2(fixed.of(dy), fixed.of(dx)) / fixed.TAU) * TURN) + TURN) % TURN;
}
