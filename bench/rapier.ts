// The Rapier example, with 200 bodies and a round trip of 100 ms: its cost beside its bare steps.
import { type Command, LiveModel, matchSettings } from '../engine/internal.ts';
import { checkBound } from './engine/bound.ts';
import { changeEvery, game } from './engine/bulldozers.ts';
import { type CommandAt, LatePlayer } from './engine/late-player.ts';
import { race } from './engine/race.ts';
import { LATE } from './engine/work.ts';

/** Until the pile has landed, and V8 has optimised Rapier's code on threads whose time would count. */
const SETTLING_STEPS = 150;
const settings = matchSettings();

await game.init?.();

/** The same match with no snapshot, load or hash. A rollback engine runs `1 + LATE / period` steps for each of these. */
function bare(commandAt: CommandAt): { play(steps: number): void } {
  const model = new LiveModel(game, settings);
  return {
    play(steps) {
      for (let left = steps; left > 0; left--) {
        const { step } = model;
        const [type, args] = commandAt(step) ?? [];
        model.advance(type ? [{ type, args, player: 1, sequence: step, step } as Command] : []);
      }
    },
  };
}

const rows = [1, 6].map((period) => {
  const commandAt = changeEvery(period);
  const players = [false, true].map((showsWaves) => new LatePlayer(game, settings, commandAt, { showsWaves }));
  const contestants = [bare(commandAt), ...players];
  for (const contestant of contestants) contestant.play(SETTLING_STEPS);
  const [straight, simulator, withView] = race(contestants, () => 60);
  const steps = straight * (1 + LATE / period);
  return {
    'changes a second': 60 / period,
    'bare steps, ms/s': steps,
    simulator: simulator / steps,
    'with the view': withView / steps,
  };
});
console.table(rows);
checkBound('simulator against bare steps, a rollback every step', rows[0].simulator, 'at most', 1.5);
checkBound('simulator against bare steps, 10 rollbacks a second', rows[1].simulator, 'at most', 1.5);
