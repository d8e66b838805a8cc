import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { command } from '../command.ts';
import { createRandom, fixed } from '../fixed/index.ts';
import { layoutOf } from './compile.ts';
import { plain, stateOf } from './declarations.fixture.ts';
import { asState, t } from './declare.ts';
import { wordLayout } from './list.ts';

const weapon = t.union({ none: {}, laser: { heat: t.fixed, aim: t.vec2 }, mine: { spot: t.vec2 } });

describe('fields', () => {
  test('a new state is zeros, empty lists, nulls and first choices', () => {
    const fields = { a: t.bool, b: t.vec3, c: t.enum('x', 'y'), d: t.string(3), e: t.list(t.u8, 2), weapon };
    expect(plain(stateOf({ ...fields, f: t.nullable(t.u8) }))).toEqual({
      ...{ a: false, b: { x: 0, y: 0, z: 0 }, c: 'x', d: '', e: [], f: null },
      weapon: { tag: 'none' },
    });
  });

  test.each([
    ['u8', Uint8Array],
    ['i8', Int8Array],
    ['u16', Uint16Array],
    ['i16', Int16Array],
    ['u32', Uint32Array],
    ['i32', Int32Array],
  ])('t.%s wraps as its typed array does', (kind, Typed) => {
    const state = stateOf({ n: t[kind] });
    for (const value of [-1, 1.9, 200, 40_000, 2 ** 31, 2 ** 32 + 5]) {
      state.n = value;
      expect(state.n).toBe(Typed.of(value)[0]);
    }
  });

  test('a fixed field rounds, and never holds −0', () => {
    const state = stateOf({ x: t.fixed, y: t.fixed });
    state.x = 0.1;
    state.y = -0;
    expect([state.x, state.y]).toEqual([fixed.of(0.1), 0]);
  });

  test('a float field holds any number, and every NaN alike', () => {
    const { state, words } = layoutOf(t.struct({ single: t.f32, double: t.f64 })).createModel();
    for (const value of [0.1, -0, 1e300, Number.NEGATIVE_INFINITY, Number.NaN]) {
      Object.assign(state, { single: value, double: value });
      expect([state.single, state.double]).toEqual([Math.fround(value), value]);
    }
    const usual = words.slice();
    state.double = new Float64Array(Int32Array.of(1, -1).buffer)[0];
    expect(words).toEqual(usual);
    expect(() => Object.assign(state, { double: '1' })).toThrow('must be a number, not "1"');
  });

  test('bytes start as zeros, are written in place, and take the length of what is assigned', () => {
    const layout = layoutOf(t.struct({ tiles: t.bytes(3) }));
    const { state, words } = layout.createModel();
    state.tiles[2] = 7;
    expect(layout.diff(layout.createModel().words, words)).toEqual([{ path: 'tiles[2]', expected: '0', actual: '7' }]);
    state.tiles = state.tiles.subarray(1);
    expect(state.tiles).toEqual(Uint8Array.of(0, 7));
    expect(() => Object.assign(state, { tiles: new Uint8Array(4) })).toThrow('tiles must be 3 bytes or fewer, not 4');
  });

  test('a field that is not declared cannot be stored, at any depth', () => {
    const state = stateOf({ score: t.u8, at: t.vec2, weapon, ids: t.list(t.vec2, 1) });
    for (const owner of [state, state.at, state.weapon, state.ids, state.ids.add()]) {
      expect(() => Object.assign(owner, { scoer: 5 })).toThrow('scoer');
    }
  });

  test.each([
    ['x', '1.5', 'the string "1.5" is not a fixed-point number'],
    ['x', null, 'null is not a fixed-point number'],
    ['x', Number.NaN, 'NaN is not a fixed-point number'],
    ['x', 2 ** 32, 'the range is ±2147483648'],
    ['team', 'green', 'one of "red", "blue", not "green"'],
    ['name', 'four', 'name must be a string of length 3 or less'],
    ['ids', [1, 2, 3], 'ids must be a list of length 2 or less, not 3'],
    ['weapon', { tag: 'sword' }, 'weapon.tag must be one of "none", "laser", "mine"'],
    ['weapon', { tag: 'laser', heat: 1, aim: { x: 1 } }, 'weapon.aim.y must be a number'],
  ])('storing to %s refuses %o and changes nothing', (field, value, message) => {
    const state = stateOf({ x: t.fixed, team: t.enum('red', 'blue'), name: t.string(3), ids: t.list(t.u8, 2), weapon });
    Object.assign(state, { x: 1, team: 'blue', name: 'abc', ids: [9], weapon: { tag: 'mine', spot: { x: 1, y: 2 } } });
    const before = plain(state);
    expect(() => Object.assign(state, { [field]: value })).toThrow(message);
    expect(plain(state)).toEqual(before);
  });

  test('an assignment copies, also from the variant that it replaces', () => {
    const state = stateOf({ weapon, target: t.nullable(t.vec2) });
    state.weapon = { tag: 'laser', heat: 1, aim: { x: 2, y: 3 } };
    state.weapon = { tag: 'mine', spot: state.weapon.aim };
    state.target = state.weapon.spot;
    state.target.x += 5;
    expect(plain(state)).toEqual({ weapon: { tag: 'mine', spot: { x: 2, y: 3 } }, target: { x: 7, y: 3 } });
  });

  test('a generator is rolled back with the words, and an ignored field is not', () => {
    const { state, words } = layoutOf(t.struct({ random: t.random, cache: t.ignored() })).createModel();
    state.random.seed(9);
    const snapshot = words.slice();
    const drawn = state.random.int(1e9);
    state.cache = new Map([[1, 2]]);
    words.set(snapshot);
    expect([state.random.int(1e9), createRandom(9).int(1e9), state.cache.get(1)]).toEqual([drawn, drawn, 2]);
  });

  test('a generator that was never seeded still varies', () => {
    const { random } = stateOf({ random: t.random });
    expect(new Set(Array.from({ length: 100 }, () => random.int(2 ** 32))).size).toBe(100);
  });
});

describe('lists', () => {
  const numbers = t.list(t.fixed, 4);
  const listOf = (...values) => Object.assign(stateOf({ numbers }), { numbers: asState(numbers, values) }).numbers;

  test.each([
    ['scalars', t.fixed, (n) => n],
    ['structs', t.struct({ n: t.u8, at: t.vec2 }), (n) => ({ n, at: { x: n, y: 0 } })],
    ['strings', t.string(4), (n) => 'x'.repeat(n % 5)],
    ['lists', t.list(t.u8, 3), (n) => new Array(n % 4).fill(n)],
    ['nullables', t.nullable(t.u8), (n) => n || null],
  ])('a list of %s behaves as an array, and leaves no trace of what was removed', (_, item, make) => {
    const layout = layoutOf(t.struct({ list: t.list(item, 5) }));
    const isZero = (value) => JSON.stringify(value) === JSON.stringify(make(0));
    const operation = fc.constantFrom('add', 'push', 'push', 'push', 'set', 'removeAt', 'swapRemove', 'sift', 'clear');
    const script = fc.array(fc.tuple(operation, fc.nat(9)), { size: 'large', maxLength: 40 });
    const property = fc.property(script, (steps) => {
      const { state, words } = layout.createModel();
      let array = [];
      for (const [name, n] of steps) {
        const index = n % array.length;
        const fits = array.length < 5;
        if (name === 'add' || name === 'push') {
          expect(name === 'add' ? state.list.add() !== undefined : state.list.push(make(n))).toBe(fits);
          if (fits) array.push(make(name === 'add' ? 0 : n));
        } else if (name === 'sift' || name === 'clear') {
          if (name === 'sift') state.list.removeWhere(isZero);
          else state.list.clear();
          array = array.filter((value) => name === 'sift' && !isZero(value));
        } else if (array.length > 0) {
          state.list[name](index, make(n));
          array[index] = name === 'set' ? make(n) : array.at(-1);
          if (name !== 'set') array.splice(name === 'removeAt' ? index : -1, 1);
        }
        expect(plain([...state.list])).toEqual(array);
        expect(state.list.findIndex(isZero)).toBe(array.findIndex(isZero));
      }
      const fresh = layout.createModel();
      fresh.state.list = array;
      expect(words).toEqual(fresh.words);
    });
    fc.assert(property, { seed: 2 });
  });

  test.each([-1, 2, 0.5, Number.NaN, undefined])('index %s of two items throws', (index) => {
    const list = listOf(1, 2);
    for (const method of ['at', 'set', 'removeAt', 'swapRemove']) {
      expect(() => list[method](index, 0)).toThrow(`there is no item ${index} in a list of 2`);
    }
  });

  test('brackets read and write items, as on an array', () => {
    const list = listOf(1, 2);
    list[0] = 9;
    list[2] = list[1] + 1;
    expect([[...list], list[3], list[-1]]).toEqual([[9, 2, 3], undefined, undefined]);
    expect(() => Object.assign(list, { 4: 1 })).toThrow('there is no item 4 in a list of 3');
  });

  test('loops may nest and break', () => {
    const list = listOf(1, 2, 3);
    const pairs = [];
    for (const a of list) {
      for (const b of list) {
        if (b > a) break;
        pairs.push(10 * a + b);
      }
    }
    list.forEach((value, index) => void pairs.push(value + index));
    expect(pairs).toEqual([11, 21, 22, 31, 32, 33, 1, 3, 5]);
  });

  test('two items can be held at once, and raw words show the same fields', () => {
    const item = t.struct({ id: t.i32, x: t.fixed, hp: t.i32 });
    const { items } = stateOf({ before: t.u8, items: t.list(item, 3) });
    const [first, second] = [items.add(), items.add()];
    first.hp = 4;
    const { stride, offsets } = wordLayout(item, 'hp', 'id');
    items.words[items.start + stride + offsets.id] = items.words[items.start + offsets.hp] + 1;
    expect([first.id, second.id, second.hp]).toEqual([0, 5, 0]);
    expect(() => wordLayout(item, 'x')).toThrow('"x" is not a t.i32 field');
  });
});

test.each([
  [() => t.struct({ name: t.string }), 'the field "name" is not a declaration: call it'],
  [() => t.struct({ at: { x: t.fixed } }), 'the field "at" is not a declaration'],
  [() => t.struct({ $o: t.u8 }), 'names that start with $ are reserved'],
  [() => t.list(t.u8), "a list's capacity must be a whole number"],
  [() => t.string(-1), "a string's maximum length"],
  [() => t.enum(['a', 'b']), 'one or more strings'],
  [() => t.enum('a', 'a'), 'names "a" twice'],
  [() => t.union({}), 'at least one variant'],
  [() => t.union({ a: t.vec2 }), 'give the variant "a" as'],
  [() => t.union({ a: { tag: t.u8 } }), 'rename the field "tag"'],
  [() => t.list(t.struct({ cache: t.ignored() }), 2), 'cannot stand inside a list'],
  [() => t.list(t.plain(), 2), 't.plain() cannot stand inside a list'],
  [() => t.custom({ save() {} }), 't.custom takes { save'],
  [() => layoutOf(t.plain()), 'declare it as a field'],
  [() => command({ aim: t.plain() }), 't.plain() is for the state'],
  [() => layoutOf(t.list(t.list(t.u8, 1e6), 1e6)), "lower a list's capacity"],
])('a bad declaration says what is wrong (%#)', (declare, message) => {
  expect(declare).toThrow(message);
});
