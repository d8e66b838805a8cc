import type { Random, RandomWords } from '../fixed/random.ts';
import type { List } from './list.ts';
import type { Declared, StateOf, ValueOf } from './model.ts';
import { type Custom, contains, OUTSIDE_KINDS, type Shape, type StructShape, shapeOf } from './shape.ts';

/** The fields of a struct, of a union's variant or of a command. */
export type Fields = Record<string, Declared>;

export interface Vec2 {
  x: number;
  y: number;
}
export interface Vec3 extends Vec2 {
  z: number;
}

type LiveFields<F> = { -readonly [Name in keyof F]: StateOf<F[Name]> };
type PlainFields<F> = {
  -readonly [Name in keyof F as [ValueOf<F[Name]>] extends [never] ? never : Name]: ValueOf<F[Name]>;
};
type LiveVariants<V> = { [Tag in keyof V & string]: { readonly tag: Tag } & LiveFields<V[Tag]> }[keyof V & string];
type PlainVariants<V> = { [Tag in keyof V & string]: { tag: Tag } & PlainFields<V[Tag]> }[keyof V & string];

const MAX_CAPACITY = 1 << 24;
const MAX_STRING_LENGTH = 65535;

function declared<Live, Plain = Live>(shape: Shape): Declared<Live, Plain> {
  return shape as Declared<Live, Plain>;
}

function integer(bits: 8 | 16 | 32, signed: boolean): Declared<number, number> {
  return declared({ kind: 'int', bits, signed });
}

function checkedSize(size: number, max: number, role: string): number {
  if (Number.isInteger(size) && size >= 0 && size <= max) return size;
  throw new RangeError(`${role} must be a whole number from 0 to ${max}, not ${size}`);
}

function structShape(fields: Fields): StructShape {
  const entries = Object.entries(fields).map(([name, field]): [string, Shape] => {
    if (name.startsWith('$')) throw new TypeError(`rename the field "${name}": names that start with $ are reserved`);
    return [name, shapeOf(field, `the field "${name}"`)];
  });
  return { kind: 'struct', fields: Object.fromEntries(entries) };
}

/** What comes and goes cannot keep a value outside the buffer: a rollback would leave it with the wrong owner. */
function transient<S extends Shape>(shape: S, owner: string): S {
  const outside = OUTSIDE_KINDS.find((kind) => contains(shape, kind));
  if (!outside) return shape;
  throw new TypeError(
    `t.${outside}() cannot stand inside ${owner}: declare it beside it, for example as an array or a Map`,
  );
}

function struct<F extends Fields>(fields: F): Declared<LiveFields<F>, PlainFields<F>> {
  return declared(structShape(fields));
}

function enumeration<const Values extends readonly string[]>(
  ...values: Values
): Declared<Values[number], Values[number]> {
  if (values.length === 0 || values.some((value) => typeof value !== 'string')) {
    throw new TypeError("t.enum takes one or more strings, as in t.enum('red', 'blue')");
  }
  const repeated = values.find((value, index) => values.indexOf(value) !== index);
  if (repeated !== undefined) throw new TypeError(`t.enum names "${repeated}" twice`);
  return declared({ kind: 'enum', values });
}

function string(maxLength: number): Declared<string, string> {
  return declared({
    kind: 'string',
    maxLength: checkedSize(maxLength, MAX_STRING_LENGTH, "a string's maximum length"),
  });
}

function list<D extends Declared>(item: D, capacity: number): Declared<List<StateOf<D>, ValueOf<D>>, ValueOf<D>[]> {
  return declared({
    kind: 'list',
    item: transient(shapeOf(item, "a list's item"), 'a list'),
    capacity: checkedSize(capacity, MAX_CAPACITY, "a list's capacity"),
  });
}

function union<V extends Record<string, Fields>>(variants: V): Declared<LiveVariants<V>, PlainVariants<V>> {
  const entries = Object.entries(variants).map(([tag, fields]): [string, StructShape] => {
    if (typeof fields.kind === 'string') throw new TypeError(`give the variant "${tag}" as { name: t.i32, … }`);
    if ('tag' in fields) throw new TypeError(`rename the field "tag" of "${tag}": it holds the variant's name`);
    return [tag, transient(structShape(fields), 'a union')];
  });
  if (entries.length === 0) throw new TypeError('t.union needs at least one variant');
  return declared({ kind: 'union', variants: Object.fromEntries(entries) });
}

function nullable<D extends Declared>(inner: D): Declared<StateOf<D> | null, ValueOf<D> | null> {
  const shape = transient(shapeOf(inner, "t.nullable's argument"), 'a nullable');
  return declared(shape.kind === 'nullable' ? shape : { kind: 'nullable', inner: shape });
}

function ignored<T>(): Declared<T | undefined, never> {
  return declared({ kind: 'ignored' });
}

function bytes(capacity: number): Declared<Uint8Array, Uint8Array> {
  return declared({ kind: 'bytes', capacity: checkedSize(capacity, 4 * MAX_CAPACITY, "t.bytes' capacity") });
}

function plain<T>(): Declared<T, never> {
  return declared({ kind: 'plain' });
}

function custom<T>(hooks: Custom<T>): Declared<T, never> {
  if (typeof hooks?.save !== 'function' || typeof hooks.load !== 'function') {
    throw new TypeError('t.custom takes { save: (value) => bytes, load: (bytes) => value }');
  }
  const { save, load, free } = hooks as Custom<unknown>;
  return declared({ kind: 'custom', save: save.bind(hooks), load: load.bind(hooks), free: free?.bind(hooks) });
}

const i32 = integer(32, true);
const fixed = declared<number>({ kind: 'fixed' });

/** Declares state and commands. In the state, an integer field truncates and wraps as a typed array does. */
export const t = {
  bool: declared<boolean>({ kind: 'bool' }),
  u8: integer(8, false),
  u16: integer(16, false),
  u32: integer(32, false),
  i8: integer(8, true),
  i16: integer(16, true),
  i32,
  /** A multiple of 2⁻¹⁶ within ±2³¹. Storing rounds, and throws on NaN or out of range. */
  fixed,
  /** Storing rounds as `Math.fround` does. */
  f32: declared<number>({ kind: 'float', bits: 32 }),
  /** Any number, as it is. */
  f64: declared<number>({ kind: 'float', bits: 64 }),
  vec2: declared<Vec2>(structShape({ x: fixed, y: fixed })),
  vec3: declared<Vec3>(structShape({ x: fixed, y: fixed, z: fixed })),
  /** A seeded generator that is rolled back with the rest of the state. */
  random: declared<Random, RandomWords>({ ...structShape({ a: i32, b: i32, c: i32, counter: i32 }), kind: 'random' }),
  /** One of the given strings; the first to begin with. */
  enum: enumeration,
  /** At most `maxLength` UTF-16 units. */
  string,
  /** `capacity` zeros to begin with. Write to it in place, or assign any bytes up to that many. */
  bytes,
  struct,
  /** Grows and shrinks up to `capacity`. */
  list,
  /** One of several structs, told apart by `tag`; the first to begin with. Assign `{ tag, …fields }` to switch. */
  union,
  /** `null` to begin with. Assign a value to fill it. */
  nullable,
  /** Any JavaScript value, outside the buffer: never copied, hashed or sent. `undefined` to begin with. */
  ignored,
  /** Ordinary objects, arrays, Maps, Sets, typed arrays and class instances. Assign it in `setup`. */
  plain,
  /** Whatever can save itself as bytes and load itself again, such as a physics world. Assign it in `setup`. */
  custom,
};

/** Types plain data for assignment to a field that holds a list, where TypeScript would ask for a `List`. */
export function asState<D extends Declared>(_declaration: D, value: ValueOf<D>): StateOf<D> {
  return value as unknown as StateOf<D>;
}
