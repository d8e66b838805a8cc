// How the throttle gets into a Worker of a game on another netcode, and how it reports from there.

/** A stretch of a Worker's time, in ms. `from` is since the epoch. */
export type Stretch = readonly [kind: 'worked' | 'slept', from: number, length: number];

/** A Worker that has the throttle says so with no stretches. */
export type WorkerNotice = { readonly stretches: readonly Stretch[] } | { readonly sharedWorker: string };

/** Starts a notice on the console, which reaches the lab from any Worker, even from one that never ends its task. */
export const WORKER_NOTICE = 'zerolag-worker ';

const COMMENT = String.raw`\/\/[^\n]*\n|\/\*(?:[^*]|\*(?!\/))*\*\/`;
const STRICT = new RegExp(String.raw`^(?:\s|${COMMENT})*(["'])use strict\1`);

/** `prelude` has no line break, so the script keeps its line numbers. It also stays strict, if it was. */
export function withPrelude(prelude: string, script: string): string {
  const body = script.replace(/^#!/, '//');
  return `${STRICT.test(body) ? '"use strict";' : ''}${prelude}${body}`;
}
