// The ways through plain state, for messages and comparisons. Nothing here runs in a step.
import { describe } from '../runtime.ts';

/** A value, with the way to it as game code would write it. */
export type Member = readonly [path: string, value: unknown];

export function isObject(value: unknown): value is object {
  return typeof value === 'object' && value !== null;
}

export function fieldPath(path: string, name: string): string {
  if (!/^[A-Za-z_$][\w$]*$/.test(name)) return `${path}[${JSON.stringify(name)}]`;
  return path === '' ? name : `${path}.${name}`;
}

/** The items of an array, a typed array, a Set or raw memory. Undefined for all else. */
export function itemsOf(value: object): ArrayLike<unknown> | undefined {
  if (value instanceof Set) return [...value];
  if (value instanceof ArrayBuffer) return new Uint8Array(value);
  if (value instanceof DataView) return new Uint8Array(value.buffer, value.byteOffset, value.byteLength);
  return Array.isArray(value) || ArrayBuffer.isView(value) ? (value as ArrayLike<unknown>) : undefined;
}

export function itemPath(path: string, container: object, index: number): string {
  return container instanceof Set ? `[...${path}][${index}]` : `${path}[${index}]`;
}

/** What an object holds, in its order. */
export function membersOf(path: string, value: object): Member[] {
  if (value instanceof Map) {
    return [...value].flatMap(([key, item], index): Member[] => [
      [`[...${path}.keys()][${index}]`, key],
      [isObject(key) ? `[...${path}.values()][${index}]` : `${path}.get(${describe(key)})`, item],
    ]);
  }
  const items = itemsOf(value);
  if (items) return Array.from(items, (item, index) => [itemPath(path, value, index), item]);
  return Object.entries(value).map(([name, item]) => [fieldPath(path, name), item]);
}

/** The shortest way to a value. */
export function pathTo(sought: unknown, roots: readonly Member[]): string {
  const queue = [...roots];
  const met = new Set<object>();
  for (const [path, value] of queue) {
    if (value === sought) return path;
    if (!isObject(value) || met.has(value)) continue;
    met.add(value);
    if (ArrayBuffer.isView(value)) queue.push([`${path}.buffer`, value.buffer]);
    else if (!(value instanceof ArrayBuffer)) for (const member of membersOf(path, value)) queue.push(member);
  }
  return roots[0][0];
}

/** What `JSON.stringify` can write. A Map becomes its entries, and an object that is met again becomes its path. */
export function asJson(path: string, value: unknown, met = new Map<object, string>()): unknown {
  if (!isObject(value)) return typeof value === 'bigint' ? String(value) : value;
  if (met.has(value)) return `(the same as ${met.get(value)})`;
  met.set(value, path);
  const parts = membersOf(path, value).map(([memberPath, member]) => asJson(memberPath, member, met));
  if (value instanceof Map) return Array.from({ length: value.size }, (_, at) => parts.slice(2 * at, 2 * at + 2));
  return itemsOf(value) ? parts : Object.fromEntries(Object.keys(value).map((name, at) => [name, parts[at]]));
}
