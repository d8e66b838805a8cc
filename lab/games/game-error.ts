import { basename } from 'node:path';

/** One sentence with the step, the seed and the game's own file and line. It holds no path, so any host gives the same. */
export function describeGameError({ message, stack = '' }: { message: string; stack?: string }): string {
  const places = [...stack.matchAll(/^\s+at .*?([^\s()]+):(\d+):\d+\)?$/gm)];
  const own = places.find(([, file]) => !/^node:|[\\/]engine[\\/](state|fixed)[\\/]|<anonymous>/.test(file));
  return own ? `${message} (${basename(own[1])}, line ${own[2]})` : message;
}
