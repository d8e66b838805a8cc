import { ByteReader, ByteWriter, DecodeError } from '../bytes.ts';
import { generateCodec } from './generate/codec.ts';
import { generateLayout } from './generate/layout.ts';
import { hashText } from './hash.ts';
import { loadPinned, loadSource, moduleOf } from './loading.ts';
import type { Codec, Declared, FieldDifference, Layout, Model, StateOf, ValueOf } from './model.ts';
import { sizeOf } from './placement.ts';
import { createMemory, describe, type Memory } from './runtime.ts';
import { type Shape, shapeOf } from './shape.ts';

interface CodecCode {
  write(sizes: number[], writer: ByteWriter, value: unknown): void;
  read(sizes: number[], reader: ByteReader): unknown;
}

interface LayoutCode {
  Root: new (sizes: number[], words: Int32Array, doubles: Float64Array, offset: number) => { value: unknown };
  hash(sizes: number[], words: Int32Array): number;
  load(sizes: number[], words: Int32Array, doubles: Float64Array): unknown;
  store(sizes: number[], words: Int32Array, doubles: Float64Array, value: unknown): void;
  /** Stops when `report` returns true. */
  diff(expected: unknown, actual: unknown, report: (path: string, a: unknown, b: unknown) => boolean): void;
}

/** 64 MiB. A state is copied at every step, so one of this size is a mistake. */
const MAX_WORDS = 1 << 24;

function modelOver({ w, f }: Memory, { Root }: LayoutCode, sizes: number[]): Model<unknown> {
  const root = new Root(sizes, w, f, 0);
  return {
    words: w,
    get state() {
      return root.value;
    },
  };
}

function compileCodec(shape: Shape, schemaHash: number): Codec<unknown> {
  const { source, sizes } = generateCodec(shape);
  const code = loadSource<CodecCode>(source);
  return {
    schemaHash,
    write: (writer, value) => code.write(sizes, writer, value),
    read: (reader) => code.read(sizes, reader),
  };
}

function compileLayout(shape: Shape, schemaHash: number): Layout<unknown> {
  if (shape.kind === 'plain' || shape.kind === 'custom') {
    throw new TypeError(`\`setup\` must assign a t.${shape.kind}(), so declare it as a field: t.struct({ world: … })`);
  }
  const wordCount = sizeOf(shape);
  if (wordCount > MAX_WORDS) {
    throw new RangeError(
      `the state takes ${4 * wordCount} bytes, and the limit is ${4 * MAX_WORDS}: lower a list's capacity`,
    );
  }
  const { source, sizes } = generateLayout(shape);
  const code = loadSource<LayoutCode>(source);
  const codec = compileCodec(shape, schemaHash);
  const plainOf = (words: Int32Array): unknown => {
    const { w, f } = createMemory(wordCount);
    w.set(words);
    return code.load(sizes, w, f);
  };
  return {
    wordCount,
    schemaHash,
    createModel: () => modelOver(createMemory(wordCount), code, sizes),
    createPinnedModel() {
      const memory = createMemory(wordCount);
      return modelOver(memory, loadPinned(generateLayout(shape, true).source, memory), sizes);
    },
    hash: (words) => code.hash(sizes, words),
    serialise(words) {
      const writer = new ByteWriter();
      writer.u32(schemaHash);
      codec.write(writer, plainOf(words));
      return writer.take();
    },
    deserialise(bytes, words) {
      const reader = new ByteReader(bytes);
      if (reader.u32() !== schemaHash) throw new DecodeError('the state was saved under another declaration');
      const { w, f } = createMemory(wordCount);
      code.store(sizes, w, f, codec.read(reader));
      reader.expectEnd();
      words.set(w);
    },
    diff(expected, actual, limit = Number.POSITIVE_INFINITY) {
      const differences: FieldDifference[] = [];
      code.diff(plainOf(expected), plainOf(actual), (path, a, b) => {
        if (differences.length < limit) differences.push({ path, expected: describe(a), actual: describe(b) });
        return differences.length >= limit;
      });
      return differences;
    },
  };
}

function cachedByStructure<Result>(compile: (shape: Shape, schemaHash: number) => Result): (of: Declared) => Result {
  const results = new Map<string, Result>();
  // Spares a declaration that is asked for again, as a command's is several times a match, its description.
  const known = new WeakMap<Declared, Result>();
  return (declaration) => {
    if (known.has(declaration)) return known.get(declaration) as Result;
    const shape = shapeOf(declaration, 'the argument');
    const structure = JSON.stringify(shape);
    const result = results.get(structure) ?? compile(shape, hashText(structure));
    results.set(structure, result);
    known.set(declaration, result);
    return result;
  };
}

const cachedLayout = cachedByStructure(compileLayout);
const cachedCodec = cachedByStructure(compileCodec);

/** Declarations that differ only in their lists' capacities share their classes, so game code stays monomorphic. */
export function layoutOf<D extends Declared>(declaration: D): Layout<StateOf<D>> {
  return cachedLayout(declaration) as Layout<StateOf<D>>;
}

export function codecOf<D extends Declared>(declaration: D): Codec<ValueOf<D>> {
  return cachedCodec(declaration) as Codec<ValueOf<D>>;
}

/** An ES module which, once imported, lets `layoutOf` and `codecOf` serve these declarations without `eval`. */
export function generateModule(declarations: readonly Declared[]): string {
  const shapes = declarations.map((declaration) => shapeOf(declaration, 'an item of the argument'));
  const programs = shapes.flatMap((shape) => [
    generateLayout(shape),
    generateLayout(shape, true),
    generateCodec(shape),
  ]);
  return moduleOf(programs.map(({ source }) => source));
}
