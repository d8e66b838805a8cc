import { headerSize, placedFields } from '../placement.ts';
import { type Shape, storedFields } from '../shape.ts';
import { boxClass } from './accessors.ts';
import { Path, Program, quote, switchOver } from './program.ts';
import { isScalar, load, store } from './words.ts';

const BYTE: Shape = { kind: 'int', bits: 8, signed: false };

export function generateLayout(shape: Shape, isPinned = false): { source: string; sizes: number[] } {
  const program = new Program(isPinned);
  const source = program.finish([
    `Root: ${boxClass(program, shape)}`,
    `hash(k, w) {\nlet hash = 1;\n${hash(program, shape, '0')}\nreturn mixWord(hash, 0) >>> 0;\n}`,
    `load(k, w, f) {\nreturn ${load(program, shape, '0')};\n}`,
    `store(k, w, f, value) {\n${store(program, shape, '0', 'value', new Path())}\n}`,
    `diff(expected, actual, report) {\n${diff(program, shape, 'expected', 'actual', new Path())}\n}`,
  ]);
  return { source, sizes: program.sizes };
}

/** Whether game code can hold no part of it that has gone, so that equal values are sure to have equal words. */
function isSolid(shape: Shape): boolean {
  if (shape.kind === 'struct') return Object.values(shape.fields).every(isSolid);
  if (shape.kind === 'nullable') return isScalar(shape.inner) || shape.inner.kind === 'string';
  return shape.kind !== 'list' && shape.kind !== 'union';
}

/** Statements that fold the words in use into `hash`. Spare capacity costs nothing. */
function hash(program: Program, shape: Shape, offset: string): string {
  const run = (start: string, count: string): string => `hash = mixWords(hash, w, ${start}, ${count});`;
  const header = `hash = mixWord(hash, w[${offset}]);`;
  const body = `${offset} + ${headerSize(shape)}`;
  if (shape.kind === 'list') {
    const length = `Math.min(w[${offset}] >>> 0, ${program.capacity(shape)})`;
    const stride = program.size(shape.item);
    if (isSolid(shape.item)) return `${header}\n${run(body, `${length} * ${stride}`)}`;
    const index = program.name('index');
    const item = hash(program, shape.item, `${body} + ${index} * ${stride}`);
    return `${header}\nfor (let ${index} = 0; ${index} < ${length}; ${index}++) {\n${item}\n}`;
  }
  if (shape.kind === 'union') {
    const cases = Object.values(shape.variants).map((variant, index): [string, string] => [
      String(index),
      hash(program, variant, body),
    ]);
    return `${header}\n${switchOver(`w[${offset}]`, cases)}`;
  }
  if (shape.kind === 'nullable' && !isSolid(shape)) {
    return `${header}\nif (w[${offset}] !== 0) {\n${hash(program, shape.inner, body)}\n}`;
  }
  if (shape.kind === 'struct' && !isSolid(shape)) {
    return placedFields(shape)
      .map((field) => hash(program, field.shape, program.offset(offset, field)))
      .join('\n');
  }
  return run(offset, program.size(shape));
}

/** Statements that call `report` for each field in which two plain values differ, and return when it says so. */
function diff(program: Program, shape: Shape, a: string, b: string, path: Path): string {
  const compare = (part: string, partPath: Path): string =>
    `if (!Object.is(${a}${part}, ${b}${part}) && report(${partPath}, ${a}${part}, ${b}${part})) return;`;
  switch (shape.kind) {
    case 'struct':
    case 'random':
      return storedFields(shape)
        .map(([name, field]) => diff(program, field, `${a}[${quote(name)}]`, `${b}[${quote(name)}]`, path.field(name)))
        .join('\n');
    case 'bytes':
    case 'list': {
      const index = program.name('index');
      const item = diff(
        program,
        shape.kind === 'list' ? shape.item : BYTE,
        `${a}[${index}]`,
        `${b}[${index}]`,
        path.item(index),
      );
      return `${compare('.length', path.field('length'))}
for (let ${index} = 0; ${index} < Math.min(${a}.length, ${b}.length); ${index}++) {\n${item}\n}`;
    }
    case 'nullable':
      return `if (${a} === null || ${b} === null) {\n${compare('', path)}\n} else {\n${diff(program, shape.inner, a, b, path)}\n}`;
    case 'union': {
      const cases = Object.entries(shape.variants).map(([tag, variant]): [string, string] => [
        quote(tag),
        diff(program, variant, a, b, path),
      ]);
      return `${compare('.tag', path.field('tag'))}\nif (${a}.tag === ${b}.tag) ${switchOver(`${a}.tag`, cases)}`;
    }
    default:
      return compare('', path);
  }
}
