import { setFlagsFromString } from 'node:v8';

/**
 * Each worker of `sim` compiles the whole engine anew, which takes a third of a short run's CPU. With only small
 * functions inlined V8 is done sooner, and its code is as fast. The setting holds for the whole process, so only a
 * command that times no code may ask for it.
 */
export function compileForManyMatches(): void {
  setFlagsFromString('--max-inlined-bytecode-size=100');
}
