// The Rapier example's WebAssembly memory over 10 minutes of a match with 10 rollbacks a second, and a view.
import { matchSettings } from '../engine/internal.ts';
import { checkBound } from './engine/bound.ts';
import { changeEvery, game } from './engine/bulldozers.ts';
import { LatePlayer } from './engine/late-player.ts';

const MINUTES = 10;
const MIB = 1 << 20;

// Rapier does not export its memory.
let memory: WebAssembly.Memory | undefined;
const { instantiate } = WebAssembly;
WebAssembly.instantiate = (async (bytes: BufferSource, imports: WebAssembly.Imports) => {
  const made = await instantiate(bytes, imports);
  if (made.instance?.exports.rawphysicspipeline_new) memory = made.instance.exports.memory as WebAssembly.Memory;
  return made;
}) as typeof instantiate;
await game.init?.();

// No await from here on, so no finaliser can run and make up for a missing `free`.
const player = new LatePlayer(game, matchSettings(), changeEvery(6));
const sizes = Array.from({ length: MINUTES }, () => {
  player.play(3600);
  return (memory as WebAssembly.Memory).buffer.byteLength / MIB;
});
console.log(`WebAssembly memory after each minute, MiB: ${sizes.map((size) => size.toFixed(1)).join(', ')}`);
checkBound('its growth after the first minute, MiB', sizes[MINUTES - 1] - sizes[0], 'at most', 1);
