import { ByteReader, ByteWriter } from '../bytes.ts';
import { type AttachedFields, attachedFieldsOf, type Part } from './attachments.ts';
import { layoutOf } from './compile.ts';
import { mixBytes } from './hash.ts';
import type { Declared, FieldDifference, Layout } from './model.ts';
import { diffPlain } from './plain/diff.ts';
import { valuesOf } from './plain/format.ts';
import { shapeOf } from './shape.ts';

/** A whole state as plain data, which can pass between threads: the buffer, and the fields beside it as bytes. */
export interface Snapshot {
  readonly words: Int32Array;
  /** Empty if the state is flat. */
  readonly parts: readonly Part[];
}

export const NO_PARTS: readonly Part[] = [];

/** One that stays as it is when its model moves on. */
export function copyOf({ words, parts }: Snapshot): Snapshot {
  return { words: words.slice(), parts };
}

export function sizeOfParts(parts: readonly Part[]): number {
  let size = 0;
  for (let index = 0; index < parts.length; index++) size += parts[index]?.length ?? 0;
  return size;
}

/** Hashes, serialises and compares the snapshots of one state declaration. None of this runs game code. */
export class Snapshots<State = unknown> {
  readonly layout: Layout<State>;
  /** Undefined if the state is flat. */
  readonly attached: AttachedFields | undefined;

  constructor(declaration: Declared<State>) {
    this.layout = layoutOf(declaration);
    const attached = attachedFieldsOf(shapeOf(declaration, 'the state'));
    this.attached = attached.plain.length + attached.custom.length > 0 ? attached : undefined;
  }

  /** An unsigned 32-bit number, equal for states that read the same. */
  hash({ words, parts }: Snapshot): number {
    let hash = this.layout.hash(words);
    for (let index = 0; index < parts.length; index++) hash = mixBytes(hash, comparedBytes(parts, index));
    return hash;
  }

  toBytes({ words, parts }: Snapshot): Uint8Array<ArrayBuffer> {
    const flat = this.layout.serialise(words);
    if (!this.attached) return flat;
    const writer = new ByteWriter(flat.length + sizeOfParts(parts) + 64);
    writer.blob(flat);
    for (const part of parts) {
      writer.u8(Number(part !== null));
      if (part) writer.blob(part);
    }
    return writer.take();
  }

  /** Throws `DecodeError` on bytes that are cut short or of another declaration. Parts are checked when restored. */
  fromBytes(bytes: Uint8Array): Snapshot {
    const words = new Int32Array(this.layout.wordCount);
    const reader = new ByteReader(bytes);
    this.layout.deserialise(reader.view(this.attached ? reader.varint() : bytes.length), words);
    const parts = Array.from({ length: this.attached ? 1 + this.attached.custom.length : 0 }, () =>
      reader.varint(1) === 0 ? null : new Uint8Array(reader.view(reader.varint())),
    );
    reader.expectEnd();
    return { words, parts };
  }

  diff(expected: Snapshot, actual: Snapshot, limit = Number.POSITIVE_INFINITY): FieldDifference[] {
    const differences = this.layout.diff(expected.words, actual.words, limit);
    for (const index of expected.parts.keys()) {
      for (const difference of this.diffPart(expected.parts, actual.parts, index)) {
        if (differences.length >= limit) return differences;
        differences.push(difference);
      }
    }
    return differences;
  }

  private *diffPart(expected: readonly Part[], actual: readonly Part[], index: number): Generator<FieldDifference> {
    const [a, b] = [comparedBytes(expected, index), comparedBytes(actual, index)];
    let at = 0;
    while (at < a.length && a[at] === b[at]) at++;
    if (at === a.length && at === b.length) return;
    const { plain, custom } = this.attached as AttachedFields;
    const paths = (index === 0 ? plain : [custom[index - 1]]).map(({ path }) => path);
    let isNamed = false;
    if (index === 0) {
      for (const difference of diffPlain(paths, expected[0] as Uint8Array, actual[0] as Uint8Array)) {
        isNamed = true;
        yield difference;
      }
    }
    const show = (bytes: Uint8Array): string =>
      at < bytes.length ? `${bytes.length} bytes with ${bytes[at]} at offset ${at}` : `${bytes.length} bytes`;
    if (!isNamed) yield { path: paths.join(' or '), expected: show(a), actual: show(b) };
  }
}

function comparedBytes(parts: readonly Part[], index: number): Uint8Array {
  const part = parts[index];
  if (!part) return new Uint8Array(0);
  return index === 0 ? valuesOf(part) : part;
}
