// Plain state as bytes. A value is a tag and what follows it. An object is written in two places: its tag and size
// where it is first met, and its contents once all that were met before it have theirs. So a cycle needs no second
// pass, and a long chain no deep stack. The names of the classes come last and are not hashed: a minifier changes them.
import { ByteReader, ByteWriter } from '../../bytes.ts';

export const Tag = {
  undefined: 0,
  null: 1,
  false: 2,
  true: 3,
  float: 4,
  bigint: 5,
  string: 6,
  /** An object or a string that was met before, by its place in that order. */
  again: 7,
  object: 8,
  array: 9,
  hole: 10,
  map: 11,
  set: 12,
  buffer: 13,
  view: 14,
  /** The tags from here on are whole numbers themselves: 0, −1, 1, −2 and so on. */
  firstInteger: 15,
} as const;

/** Larger ones are written as floats, so that every tag is a small integer to the compiler. */
export const LARGEST_INTEGER = 1 << 28;

/** What an object inherits from: one of these, or a class, numbered from `firstClass` in the order of meeting. */
export const Parent = { object: 0, none: 1, firstClass: 2 } as const;

export const VIEWS = [
  DataView,
  Int8Array,
  Uint8Array,
  Uint8ClampedArray,
  Int16Array,
  Uint16Array,
  Int32Array,
  Uint32Array,
  Float32Array,
  Float64Array,
  BigInt64Array,
  BigUint64Array,
] as const;

/** The bytes end with the number of those that hold values. */
export function valuesOf(bytes: Uint8Array): Uint8Array {
  return new ByteReader(bytes).view(new ByteReader(bytes.subarray(-4)).u32());
}

/** The same values, with other names for their classes. */
export function withClassNames(bytes: Uint8Array, names: readonly string[]): Uint8Array<ArrayBuffer> {
  const values = valuesOf(bytes);
  const writer = new ByteWriter(bytes.length);
  writer.bytes(values);
  endWithClassNames(writer, names);
  return writer.take();
}

/** The writer must hold the values, and nothing else. */
export function endWithClassNames(writer: ByteWriter, names: readonly string[]): void {
  const { length } = writer;
  writer.varint(names.length);
  for (const name of names) writer.text(name);
  writer.u32(length);
}

export function classNamesOf(bytes: Uint8Array): string[] {
  const reader = new ByteReader(bytes.subarray(valuesOf(bytes).length));
  return Array.from({ length: reader.varint(reader.remaining) }, () => reader.text());
}
