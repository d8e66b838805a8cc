import { parse } from 'yaml';
import { MAX_PLAYERS } from '../../../engine/internal.ts';
import { SettingError } from '../../../netem/index.ts';
import { InputError } from '../../exit.ts';
import { DEVICE_KINDS, expandDevice } from '../devices/index.ts';
import type { Path } from './problem.ts';
import { isTree, type Tree } from './source.ts';

/** A value for a dotted path, from `--set` or from an axis. */
export interface Assignment {
  readonly keys: readonly string[];
  readonly value: unknown;
  /** Where it was written; `below` leads to a part of the value. */
  placeOf(below: Path): string;
}

/** `players[1].device` is read as `players.1.device`. */
export function keysOf(path: string): string[] {
  return path.replace(/\[(\d+)\]/g, '.$1').split('.');
}

export function startsWith(path: Path, start: Path): boolean {
  return start.length <= path.length && start.every((key, depth) => String(key) === String(path[depth]));
}

/** Reads `PATH=VALUE`. The value is YAML, as in the file. */
export function parseAssignment(text: string): Assignment {
  const place = `--set ${text}`;
  const [, path, written] = /^([^=]+)=(.*)$/s.exec(text) ?? [];
  if (path === undefined) throw new InputError(`${place}: Write PATH=VALUE, such as --set network.rtt=80ms.`);
  if (written.trim() === '') throw new InputError(`${place}: The value is missing. To take the default, write null.`);
  const [first, ...rest] = keysOf(path.trim());
  // An axis is named by a dotted path of its own.
  const keys = first === 'matrix' && rest.length > 0 ? [first, rest.join('.')] : [first, ...rest];
  try {
    return { keys, value: JSON.parse(JSON.stringify(parse(written, { logLevel: 'error' }))), placeOf: () => place };
  } catch (error) {
    const [cause] = (error as Error).message.split('\n');
    throw new InputError(`${place}: The value is not YAML: ${cause} Put text in quotes.`);
  }
}

/** A copy of `tree` with the value in place; null restores the default. Throws `SettingError`. */
export function assign(tree: Tree, { keys, value }: Pick<Assignment, 'keys' | 'value'>): Tree {
  const refuse = (message: string): SettingError => new SettingError(message, [...keys]);
  if (keys.some((key) => key === '' || key === '__proto__')) {
    throw refuse('This is not the path of a setting. Write one such as network.rtt.');
  }
  const put = (held: unknown, depth: number): unknown => {
    if (depth === keys.length) return value;
    const [above, key] = [keys.slice(0, depth).join('.'), keys[depth]];
    const parent = longForm(held, above, key);
    if (Array.isArray(parent)) {
      if (/^\d+$/.test(key) && Number(key) < parent.length) return parent.with(+key, put(parent[+key], depth + 1));
      throw refuse(
        `${above} has ${parent.length} entries, counted from 0, so it has no "${key}". Name one, or add it.`,
      );
    }
    if (!isTree(parent))
      throw refuse(`${above} is ${JSON.stringify(held)}, which has no part "${key}". Set all of it.`);
    const changed = { ...parent, [key]: put(Object.hasOwn(parent, key) ? parent[key] : undefined, depth + 1) };
    if (changed[key] === null) delete changed[key];
    return changed;
  };
  return put(tree, 0) as Tree;
}

/** Writes a shorthand out, so that `key` can be set inside it. */
function longForm(held: unknown, path: string, key: string): unknown {
  if (path === 'players' && !Array.isArray(held)) {
    const count = held ?? 2;
    return typeof count === 'number' ? Array.from({ length: Math.min(count, MAX_PLAYERS + 1) }, () => ({})) : held;
  }
  if (/^(events|thresholds)$/.test(path)) return held ?? [];
  if (/(^|\.)network$/.test(path) && typeof held === 'string') return { preset: held };
  if (/(^|\.)device$/.test(path)) {
    const fields = typeof held === 'string' ? expandDevice(held) : (held ?? {});
    const kinds: readonly string[] = DEVICE_KINDS;
    // A device has one speed: a new one takes the place of the old.
    if (!isTree(fields) || !kinds.includes(key)) return fields;
    return Object.fromEntries(Object.entries(fields).filter(([name]) => !kinds.includes(name)));
  }
  return held ?? {};
}
