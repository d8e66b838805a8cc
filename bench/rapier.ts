// The Rapier example, with 200 bodies and a round trip of 100 ms: its cost beside its bare steps, and its memory.
import { type Command, type Game, LiveModel, matchSettings } from '../engine/internal.ts';
import bulldozers from '../examples/rapier/game.ts';
import { checkBound } from './engine/bound.ts';
import { type CommandAt, LatePlayer } from './engine/late-player.ts';
import { race } from './engine/race.ts';
import { LATE } from './engine/work.ts';

const MINUTES = 10;
/** Until the pile has landed, and V8 has optimised Rapier's code on threads whose time would count. */
const SETTLING_STEPS = 150;
const MIB = 1 << 20;
const game = bulldozers.game as unknown as Game;
const settings = matchSettings();

// Rapier does not export its memory.
let memory: WebAssembly.Memory | undefined;
const { instantiate } = WebAssembly;
WebAssembly.instantiate = (async (bytes: BufferSource, imports: WebAssembly.Imports) => {
  const made = await instantiate(bytes, imports);
  if (made.instance?.exports.rawphysicspipeline_new) memory = made.instance.exports.memory as WebAssembly.Memory;
  return made;
}) as typeof instantiate;
await game.init?.();

/** Ploughs through the pile and back, so that no body falls asleep. Each command changes the input. */
function changeEvery(period: number): CommandAt {
  return (step) =>
    step % period === 0 ? ['input', { drive: step % 480 < 240 ? -1 : 1, jump: (step / period) % 2 === 0 }] : undefined;
}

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

// No await from here on, so no finaliser can run and make up for a missing `free`.
const player = new LatePlayer(game, settings, changeEvery(6));
const sizes = Array.from({ length: MINUTES }, () => {
  player.play(3600);
  return (memory as WebAssembly.Memory).buffer.byteLength / MIB;
});
console.log(`WebAssembly memory after each minute, MiB: ${sizes.map((size) => size.toFixed(1)).join(', ')}`);
checkBound('its growth after the first minute, MiB', sizes[MINUTES - 1] - sizes[0], 'at most', 1);
