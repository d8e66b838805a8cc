import { defineGameModule } from 'zerolag-lab/engine';
import { control } from './control.ts';
import { costs } from './costs.ts';
import { draw } from './draw.ts';
import { game } from './game.ts';
import { hunter } from './hunter.ts';
import { MAX_SHIPS, TURN } from './world.ts';

/** A step at 60 Hz: commands then fall on every phase of the step, and keep their order. */
const HAND = 1000 / 60;
/** A bot flies a circle in this many ms, weaving as it goes. */
const LAP = 4000;

export default defineGameModule({
  game,
  players: { min: 1, max: MAX_SHIPS },
  bots: {
    duel: [
      { command: 'move', every: 50, spread: HAND },
      { command: 'shoot', every: 250, spread: 2 * HAND },
      { command: 'ability', every: 5000, spread: 1500 },
    ],
    hunter,
  },
  randomArgs: {
    move: (random, { at, player }) => ({
      angle: (Math.floor((at / LAP + player / 3) * TURN) + random.int(TURN / 4)) % TURN,
      moving: random.int(8) > 0,
    }),
    shoot: (random) => ({ angle: (TURN + random.int(13) - 6) % TURN, assist: true }),
    ability: () => ({}),
  },
  outcomes({ ships }, { commands, cancelled, effects }) {
    const shots = [...commands, ...cancelled].filter(({ type }) => type === 'shoot');
    const hitRate = (_: unknown, seat: number): number | null => {
      const fired = shots.filter(({ player }) => player === seat).length;
      return fired === 0 ? null : effects.filter(({ key }) => key.startsWith(`hit:${seat}:`)).length / fired;
    };
    return { score: Array.from(ships, ({ kills }) => kills), hitRate: Array.from(ships, hitRate) };
  },
  costs,
  draw,
  control,
  instructions: 'WASD or arrows move, a click fires, Space dashes',
});
