import type { FieldDifference } from '../model.ts';
import { describe } from '../runtime.ts';
import { classNameOf } from './classes.ts';
import { decodePlain } from './decode.ts';
import { isObject, itemPath, itemsOf, membersOf } from './members.ts';

/** Stands in for a class, which the comparing thread may never have met. */
class Instance {}

/**
 * Where two encodings of the fields at `paths` differ, nearest to the roots first. An object that is reached by
 * several ways is compared once.
 */
export function* diffPlain(paths: string[], expected: Uint8Array, actual: Uint8Array): Generator<FieldDifference> {
  const [a, b] = [expected, actual].map((bytes) =>
    decodePlain(bytes, paths.length, (name) => Object.create(Instance.prototype, { constructor: { value: { name } } })),
  );
  const queue = paths.map((path, index): Pair => [path, a[index], b[index]]);
  const firstPaths = [new Map<object, string>(), new Map<object, string>()];
  const otherClasses: FieldDifference[] = [];
  let count = 0;
  for (const [path, first, second] of queue) {
    const pair = [first, second];
    const [expected, actual] = pair.map((value, side) => summaryOf(value, firstPaths[side]));
    if (expected !== actual) {
      count++;
      yield { path, expected, actual };
    } else if (isObject(first) && isObject(second) && !firstPaths[0].has(first)) {
      firstPaths[0].set(first, path);
      firstPaths[1].set(second, path);
      for (const inner of pairsIn(path, first, second)) queue.push(inner);
      if (!(first instanceof Instance)) continue;
      const [expected, actual] = [first, second].map((instance) => `an instance of ${classNameOf(instance)}`);
      if (expected !== actual) otherClasses.push({ path, expected, actual });
    }
  }
  // Two builds may name one class differently, so a name is blamed only if nothing else differs.
  if (count === 0) yield* otherClasses;
}

type Pair = readonly [path: string, expected: unknown, actual: unknown];

/** All but the contents. */
function summaryOf(value: unknown, firstPaths: Map<object, string>): string {
  if (!isObject(value)) return describe(value);
  if (firstPaths.has(value)) return `the same object as ${firstPaths.get(value)}`;
  if (value instanceof Instance) return 'an instance of a class';
  return value instanceof Map || itemsOf(value) ? `an instance of ${classNameOf(value)}` : 'an object';
}

/** Of two objects of one kind. */
function* pairsIn(path: string, first: object, second: object): Generator<Pair> {
  const [firstItems, secondItems] = [itemsOf(first), itemsOf(second)];
  if (firstItems && secondItems) {
    yield [`${path}.${first instanceof Set ? 'size' : 'length'}`, firstItems.length, secondItems.length];
    for (let index = 0; index < Math.min(firstItems.length, secondItems.length); index++) {
      const [a, b] = [firstItems[index], secondItems[index]];
      if (!Object.is(a, b)) yield [itemPath(path, first, index), a, b];
      else if (a === undefined) yield [`${index} in ${path}`, index in firstItems, index in secondItems];
    }
    return;
  }
  // Matched by the last part of their paths alone: in a long chain the whole is long too.
  const [firstMembers, secondMembers] = [first, second].map((object) => membersOf('…', object));
  const others = new Map(secondMembers);
  if (first instanceof Map) yield [`${path}.size`, first.size, (second as typeof first).size];
  else yield [`Object.keys(${path})`, Object.keys(first).join(', '), Object.keys(second).join(', ')];
  for (const [index, [memberPath, value]] of membersOf(path, first).entries()) {
    const [name] = firstMembers[index];
    if (others.has(name)) yield [memberPath, value, others.get(name)];
  }
}
