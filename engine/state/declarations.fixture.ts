import fc from 'fast-check';
import { layoutOf } from './compile.ts';
import { t } from './declare.ts';

export const stateOf = (fields) => layoutOf(t.struct(fields)).createModel().state;
export const plain = (live) => JSON.parse(JSON.stringify(live));

/** Names that would break or hijack generated code if they were not kept as text. */
const name = fc.constantFrom(
  ...['a', 'b', 'value', 'length', 'kind', 'w', '0', '', 'constructor', '__proto__', 'class', 'two words'],
  ...['"]; throw 1; //', '\\', '`\n\u2028', '</script>'],
);
const namesFor = (item, minLength = 0) =>
  fc.uniqueArray(fc.tuple(name, item), { selector: ([key]) => key, minLength, maxLength: 4 });
const integer = (declaration, min, max) => ({ declaration, value: fc.integer({ min, max }) });
const pick = (entries, key) => Object.fromEntries(entries.map(([field, sample]) => [field, sample[key]]));
const recordOf = (entries, tag = []) =>
  fc
    .tuple(...entries.map(([, sample]) => sample.value))
    .map((values) => Object.fromEntries([...tag, ...entries.map(([field], index) => [field, values[index]])]));

const word = fc.integer();
const fixedValue = fc.integer({ min: -(2 ** 47), max: 2 ** 47 }).map((raw) => raw / 65536);
const units = fc.array(fc.integer({ min: 0, max: 0xffff }), { maxLength: 5 });
const leaf = fc.constantFrom(
  { declaration: t.bool, value: fc.boolean() },
  integer(t.u8, 0, 255),
  integer(t.i8, -128, 127),
  integer(t.u16, 0, 65535),
  integer(t.i16, -32768, 32767),
  integer(t.u32, 0, 2 ** 32 - 1),
  { declaration: t.i32, value: word },
  { declaration: t.fixed, value: fixedValue },
  { declaration: t.f32, value: fc.float({ noNaN: true, noDefaultInfinity: true }).map((value) => value + 0) },
  { declaration: t.f64, value: fc.double({ noNaN: true, noDefaultInfinity: true }).map((value) => value + 0) },
  { declaration: t.bytes(5), value: fc.uint8Array({ maxLength: 5 }) },
  { declaration: t.vec2, value: fc.tuple(fixedValue, fixedValue).map(([x, y]) => ({ x, y })) },
  {
    declaration: t.random,
    value: fc.tuple(word, word, word, word).map(([a, b, c, counter]) => ({ a, b, c, counter })),
  },
  { declaration: t.enum('a', '"', 'c'), value: fc.constantFrom('a', '"', 'c') },
  { declaration: t.string(5), value: units.map((codes) => String.fromCharCode(...codes)) },
);

function sampleOf(depth) {
  if (depth === 0) return leaf;
  const inner = sampleOf(depth - 1);
  return fc.oneof(
    leaf,
    namesFor(inner).map((fields) => ({ declaration: t.struct(pick(fields, 'declaration')), value: recordOf(fields) })),
    fc.tuple(inner, fc.nat(5)).map(([item, capacity]) => ({
      declaration: t.list(item.declaration, capacity),
      value: fc.array(item.value, { maxLength: capacity }),
    })),
    inner.map((sample) => ({
      declaration: t.nullable(sample.declaration),
      value: fc.option(sample.value, { freq: 3 }),
    })),
    namesFor(namesFor(inner), 1).map((variants) => ({
      declaration: t.union(Object.fromEntries(variants.map(([tag, fields]) => [tag, pick(fields, 'declaration')]))),
      value: fc.oneof(...variants.map(([tag, fields]) => recordOf(fields, [['tag', tag]]))),
    })),
  );
}

/** A random declaration of every kind of part, with two values that fit it. */
export const samples = fc
  .noBias(sampleOf(3))
  .chain(({ declaration, value }) => fc.record({ declaration: fc.constant(declaration), first: value, second: value }));
