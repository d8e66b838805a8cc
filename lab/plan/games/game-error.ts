import { basename } from 'node:path';
import { unescape as decodePath } from 'node:querystring';

/** `at name (file:line:column)`, or the place alone. */
const FRAME = /^\s+at (?:[^(\n]+ \((.+):(\d+):\d+\)|(?:async )?(.+):(\d+):\d+)$/gm;
/** Node, generated accessors, and all of this package's build but the built-in game. */
const LAB_CODE = /^node:|<anonymous>|<stdin>|(^|\/)dist\/(engine|lab|relay|netem|clients\/(?!arena\/))/;

function pathOf(place: string): string {
  return place.startsWith('file:') ? decodePath(place) : place.replaceAll('\\', '/');
}

/** The message, with the game's own file and line if the stack has them. It holds no path, so any host gives the same. */
export function describeGameError({ message, stack = '' }: { message: string; stack?: string }): string {
  const places = [...stack.matchAll(FRAME)]
    .map((frame) => ({ file: pathOf(frame[1] ?? frame[3]), line: frame[2] ?? frame[4] }))
    .filter(({ file }) => !LAB_CODE.test(file));
  // The line that called a library says more than the library's own.
  const own = places.find(({ file }) => !file.includes('node_modules/')) ?? places.at(0);
  return own ? `${message} (${basename(own.file)}, line ${own.line})` : message;
}

/** What a debugger evaluates on a thread that is stuck, to get its stack as an error would have it. */
export const STACK_EXPRESSION = '(Error.stackTraceLimit = 200, new Error().stack)';

export function isInBot(stack: string): boolean {
  return stack.includes('SeeingBot.look');
}

/** Says whose code has kept a thread for `time` ms, by the thread's stack. */
export function hangMessage(stack: string, time: number): string {
  const seconds = Math.round(time / 1000);
  return isInBot(stack)
    ? `A bot hung: it did not return for ${seconds} s`
    : `The game hung: it made no progress for ${seconds} s`;
}
