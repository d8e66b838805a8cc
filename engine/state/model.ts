import type { ByteReader, ByteWriter } from '../bytes.ts';

declare const described: unique symbol;

/** A declaration. `Live` is how it reads inside the state; `Plain` is its value as ordinary data, as in a command. */
export interface Declared<Live = unknown, Plain = unknown> {
  readonly [described]?: { live: Live; plain: Plain };
}
export type StateOf<D> = D extends Declared<infer Live, unknown> ? Live : never;
export type ValueOf<D> = D extends Declared<unknown, infer Plain> ? Plain : never;

/** One flat buffer and the accessors over it. */
export interface Model<State> {
  readonly state: State;
  readonly words: Int32Array<ArrayBuffer>;
}

export interface FieldDifference {
  /** As game code would write it: `players[1].position.x`. */
  path: string;
  expected: string;
  actual: string;
}

/** The generated code of one state declaration. Only the fields in the buffer take part in it. */
export interface Layout<State> {
  readonly wordCount: number;
  /** Changes whenever the declaration does. */
  readonly schemaHash: number;
  /** A model of zeros, empty lists and nulls. */
  createModel(): Model<State>;
  /**
   * The same, with accessors of its own in which the buffer is a constant. V8 runs game code on it about a third
   * faster, provided that the thread shows that code no other model.
   */
  createPinnedModel(): Model<State>;
  /** An unsigned 32-bit number, equal for states that read the same. */
  hash(words: Int32Array): number;
  serialise(words: Int32Array): Uint8Array<ArrayBuffer>;
  /** Overwrites `words`. Throws `DecodeError` on damaged bytes. */
  deserialise(bytes: Uint8Array, words: Int32Array): void;
  diff(expected: Int32Array, actual: Int32Array, limit?: number): FieldDifference[];
}

/** The generated code of one command's arguments. */
export interface Codec<Plain> {
  readonly schemaHash: number;
  /** Throws `RangeError`, naming the field, on a value that the declaration cannot hold. */
  write(writer: ByteWriter, value: Plain): void;
  /** Throws `DecodeError` on damaged bytes. */
  read(reader: ByteReader): Plain;
}
