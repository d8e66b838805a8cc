import { spawnSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { buildSync } from 'esbuild';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { ByteReader, ByteWriter, DecodeError } from '../bytes.ts';
import { codecOf, generateModule, layoutOf } from './compile.ts';
import { samples } from './declarations.fixture.ts';
import { t } from './declare.ts';
import { hashText, mixHash } from './hash.ts';

const runs = { seed: 3, numRuns: 400 };
const json = JSON.stringify;

function modelOf(declaration, ...values) {
  const layout = layoutOf(t.struct({ before: t.u8, subject: declaration, after: t.list(t.fixed, 1) }));
  const { state, words } = layout.createModel();
  for (const value of values) state.subject = value;
  return { layout, state, words };
}

function encode(declaration, value) {
  const writer = new ByteWriter();
  codecOf(declaration).write(writer, value);
  return writer.take();
}

/** Overwrites, inserts and cuts bytes. */
const damage = fc
  .array(fc.tuple(fc.nat(), fc.nat(2), fc.array(fc.nat(255), { maxLength: 3 })), { minLength: 1, maxLength: 3 })
  .map((edits) => (bytes) => {
    const edited = [...bytes];
    for (const [at, cut, added] of edits) edited.splice(at % (edited.length + 1), cut, ...added);
    return Uint8Array.from(edited);
  });

describe('any declaration', () => {
  test('reads back what was stored, in the same words whatever was there before', () => {
    const property = fc.property(samples, ({ declaration, first, second }) => {
      const { state, words } = modelOf(declaration, first, second);
      expect(json(state)).toBe(json({ before: 0, subject: second, after: [] }));
      expect(words).toEqual(modelOf(declaration, state.subject).words);
    });
    fc.assert(property, runs);
  });

  test('reads and writes the same words through a pinned model', () => {
    const property = fc.property(samples, ({ declaration, first, second }) => {
      const { layout, state, words } = modelOf(declaration, first, second);
      const pinned = layout.createPinnedModel();
      for (const value of [first, second]) pinned.state.subject = value;
      expect([json(pinned.state), pinned.words]).toEqual([json(state), words]);
    });
    fc.assert(property, runs);
  });

  test('hashes alike and has no differences exactly when the values are equal', () => {
    const property = fc.property(samples, ({ declaration, first, second }) => {
      const [{ layout, words: a }, { words: b }] = [modelOf(declaration, first), modelOf(declaration, second)];
      expect(layout.hash(a) === layout.hash(b)).toBe(json(first) === json(second));
      expect(layout.diff(a, b).length === 0).toBe(json(first) === json(second));
    });
    fc.assert(property, runs);
  });

  test('survives its serialisation and its codec', () => {
    const property = fc.property(samples, ({ declaration, first, second }) => {
      const [{ layout, words }, target] = [modelOf(declaration, first), modelOf(declaration, second)];
      layout.deserialise(layout.serialise(words), target.words);
      expect(target.words).toEqual(words);
      expect(json(codecOf(declaration).read(new ByteReader(encode(declaration, first))))).toBe(json(first));
    });
    fc.assert(property, runs);
  });

  test('turns a damaged state into a valid one, or refuses it and changes nothing', () => {
    const property = fc.property(samples, damage, ({ declaration, first, second }, spoil) => {
      const [{ layout, words }, target] = [modelOf(declaration, first), modelOf(declaration, second)];
      const bytes = layout.serialise(words);
      try {
        layout.deserialise(Uint8Array.of(...bytes.subarray(0, 4), ...spoil(bytes.subarray(4))), target.words);
      } catch (error) {
        expect(error).toBeInstanceOf(DecodeError);
        expect(target.words).toEqual(modelOf(declaration, second).words);
      }
      expect(() => layout.serialise(target.words)).not.toThrow();
    });
    fc.assert(property, runs);
  });

  test('reads a damaged command as a value that it could have written, or refuses it', () => {
    const property = fc.property(samples, damage, ({ declaration, first }, spoil) => {
      const reader = new ByteReader(spoil(encode(declaration, first)));
      try {
        encode(declaration, codecOf(declaration).read(reader));
      } catch (error) {
        expect(error).toBeInstanceOf(DecodeError);
      }
    });
    fc.assert(property, runs);
  });
});

describe('a layout', () => {
  const entity = t.struct(Object.fromEntries([...'abcdefgh'].map((name) => [name, t.i32])));

  test('takes one word more than its entities', () => {
    expect(layoutOf(t.struct({ entities: t.list(entity, 1000) })).wordCount).toBe(8001);
  });

  test('is shared by equal declarations, and its classes by all capacities', () => {
    const [a, b, larger] = [2, 2, 3].map((capacity) => layoutOf(t.list(entity, capacity)));
    expect(a).toBe(b);
    expect(larger.schemaHash).not.toBe(a.schemaHash);
    expect(larger.createModel().state.add().constructor).toBe(a.createModel().state.add().constructor);
    expect(() => larger.deserialise(a.serialise(a.createModel().words), larger.createModel().words)).toThrow(
      'another declaration',
    );
  });

  test('has a different hash for every changed bit, and for every pair of changed top bits', () => {
    const layout = layoutOf(t.list(t.i32, 43));
    const { words } = layout.createModel();
    words[0] = 43;
    const flipped = (...flips) => {
      const copy = words.slice();
      for (const [word, bit] of flips) copy[word] ^= 1 << bit;
      return layout.hash(copy);
    };
    const hashes = [flipped()];
    for (let word = 0; word < words.length; word++) {
      for (let bit = 0; bit < 32; bit++) hashes.push(flipped([word, bit]));
      for (let other = 0; other < word; other++) expect(flipped([word, 31], [other, 31])).not.toBe(hashes[0]);
    }
    expect(hashes.lastIndexOf(hashes[0])).toBe(0);
  });

  test('leaves out of its hash what was written through a removed item', () => {
    const { layout, state, words } = modelOf(t.list(t.vec2, 2), [{ x: 1, y: 1 }]);
    const removed = state.subject.at(0);
    state.subject.clear();
    removed.x = 5;
    expect(layout.hash(words)).toBe(layout.hash(layout.createModel().words));
    expect(state.subject.add().x).toBe(0);
  });

  test('names the fields that differ as game code would', () => {
    const ship = t.struct({ at: t.vec2, 'call sign': t.nullable(t.string(4)), job: t.union({ idle: {}, dig: {} }) });
    const one = { at: { x: 1.5, y: 0 }, 'call sign': null, job: { tag: 'idle' } };
    const other = { at: { x: 2, y: 0 }, 'call sign': 'ace', job: { tag: 'dig' } };
    const [{ layout, words }, changed] = [
      modelOf(t.list(ship, 3), [one, one]),
      modelOf(t.list(ship, 3), [one, other, one]),
    ];
    expect(layout.diff(words, changed.words)).toEqual([
      { path: 'subject.length', expected: '2', actual: '3' },
      { path: 'subject[1].at.x', expected: '1.5', actual: '2' },
      { path: 'subject[1]["call sign"]', expected: 'null', actual: '"ace"' },
      { path: 'subject[1].job.tag', expected: '"idle"', actual: '"dig"' },
    ]);
    expect(layout.diff(words, changed.words, 2)).toHaveLength(2);
  });
});

describe('a codec', () => {
  test('writes small values in few bytes, and an empty struct in none', () => {
    const declaration = t.struct({ on: t.bool, n: t.i32, x: t.fixed, skipped: t.ignored(), ids: t.list(t.u16, 9) });
    expect([...encode(declaration, { on: true, n: -2, x: 2 ** -16, ids: [300] })]).toEqual([1, 3, 2, 1, 172, 2]);
    expect(encode(t.struct({}), {})).toHaveLength(0);
  });

  test.each([
    [t.u8, 256, 'a whole number from 0 to 255, not 256'],
    [t.i32, 1.5, 'a whole number'],
    [t.bool, 1, 'true or false'],
    [t.fixed, Number.NaN, 'a number from'],
    [t.fixed, '1', 'a number from'],
    [t.vec2, null, 'an object, not null'],
    [t.list(t.u8, 2), 'ab', 'a list'],
  ])('names the field of a value that does not fit (%#)', (field, value, message) => {
    const write = () => encode(t.struct({ shots: t.list(t.struct({ field }), 1) }), { shots: [{ field: value }] });
    expect(write).toThrow(RangeError);
    expect(write).toThrow(`shots[0].field must be ${message}`);
  });
});

describe('where eval is forbidden', () => {
  const declare = (capacity) => t.struct({ '</script>': t.u8, ships: t.list(t.vec2, capacity), ids: t.list(t.u8, 2) });
  const program = `
    import { codecOf, layoutOf } from './compile.ts';
    const declaration = ${json(declare(7))};
    const { state } = layoutOf(declaration).createModel();
    state.ships.add().x = 1.5;
    console.log(JSON.stringify([state.ships, state.ships.capacity, typeof codecOf(declaration).read]));`;
  const run = (generated) => {
    const stdin = { contents: program, resolveDir: fileURLToPath(new URL('.', import.meta.url)) };
    const [bundle] = buildSync({ stdin, bundle: true, write: false }).outputFiles;
    const flags = ['--disallow-code-generation-from-strings', '--input-type=module'];
    return spawnSync(process.execPath, flags, { input: generated + bundle.text, encoding: 'utf8' });
  };

  test('a generated module serves its declarations at any capacity', () => {
    const generated = generateModule([declare(2)]);
    expect(generated).not.toContain('</script>');
    expect(run(generated).stdout).toBe('[[{"x":1.5,"y":0}],7,"function"]\n');
  });

  test('a missing or outdated module is an error that names the remedy', () => {
    expect(run('').stderr).toContain('no generated module was imported. Run `zerolag codegen`');
    expect(run(generateModule([t.vec2])).stderr).toContain(
      'does not match these declarations. Run `zerolag codegen` again',
    );
  });
});

test('hashes and bytes are the same in every release, since replays store them', () => {
  const points = Array.from({ length: 9 }, (_, n) => ({ x: n, y: -0.5 }));
  const { layout, words } = modelOf(t.list(t.vec2, 9), points);
  const bytes = hashText(layout.serialise(words).join());
  expect([layout.schemaHash, layout.hash(words), bytes, mixHash(2 ** 32 - 1, -1)]).toMatchInlineSnapshot(`
    [
      2070337279,
      2959098661,
      1392381846,
      4038154477,
    ]
  `);
});
