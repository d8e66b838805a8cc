import fc from 'fast-check';
import { expect, test } from 'vitest';
import { createRandom, DecodeError, LiveModel, matchSettings, t } from '../../internal.ts';

function modelOf(world, other = null) {
  const game = {
    name: 'plain',
    options: {},
    commands: {},
    state: () => t.struct({ at: t.vec2, world: t.plain(), inner: t.struct({ other: t.plain() }) }),
    setup(state) {
      state.world = world;
      state.inner.other = other;
    },
    step() {},
  };
  return new LiveModel(game, matchSettings());
}

/** The state after it has been through bytes and back. */
function copied(...values) {
  const model = modelOf(...values);
  const hash = model.hash();
  model.restore(model.snapshots.fromBytes(model.snapshots.toBytes(model.snapshot())), 0);
  expect(model.hash()).toBe(hash);
  return model.state;
}

function differences(expected, actual) {
  const [a, b] = [modelOf(expected), modelOf(actual)];
  const found = a.snapshots.diff(a.snapshot(), b.snapshot());
  expect(a.hash() === b.hash()).toBe(found.length === 0);
  return found.map((difference) => Object.values(difference));
}

const anything = fc.anything({
  withBigInt: true,
  withMap: true,
  withSet: true,
  withTypedArray: true,
  withSparseArray: true,
  withNullPrototype: true,
  stringUnit: 'binary',
  key: fc.constantFrom('a', 'b', '0', '', '__proto__', 'two words'),
});

test('any value comes back as it was, and two hash alike exactly when no difference is found', () => {
  const property = fc.property(anything, anything, (value, other) => {
    expect(copied(value).world).toStrictEqual(value);
    expect(differences(value, copied(value).world)).toEqual([]);
    differences(value, other);
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});

test('shared references, cycles and shared memory are kept, also between two fields', () => {
  const ball = { x: -0 };
  const memory = new Float32Array(8);
  const pitch = { ball, owners: new Map([[ball, new Set([ball])]]), memory, half: memory.subarray(4) };
  ball.pitch = pitch;
  const { world, inner } = copied(pitch, [ball]);
  world.half[1] = 2.5;
  expect(world.ball).not.toBe(ball);
  expect(world.ball.pitch).toBe(world);
  expect(world.owners.get(inner.other[0]).has(world.ball)).toBe(true);
  expect([world.memory[5], memory[5], world.ball.x]).toEqual([2.5, 0, -0]);
});

test('instances keep their classes, even two of one name', () => {
  const classOf = (sound) =>
    class Pet {
      legs = 4;
      get sound() {
        return `${sound} ${this.legs}`;
      }
    };
  const [Cat, Dog] = [classOf('miaow'), classOf('woof')];
  class Puppy extends Dog {}
  const [cat, dog, puppy, random] = copied([new Cat(), new Dog(), new Puppy(), createRandom(5)]).world;
  expect([cat.sound, dog.sound, puppy instanceof Puppy]).toEqual(['miaow 4', 'woof 4', true]);
  expect(random.int(1e9)).toBe(createRandom(5).int(1e9));
});

test('a hash does not depend on what a minifier calls a class', () => {
  expect(modelOf(new (class Ball {})()).hash()).toBe(modelOf(new (class b {})()).hash());
});

test('a chain of any length is copied and compared', () => {
  const chain = (last) => Array.from({ length: 20_000 }).reduce((next) => ({ next }), { last });
  expect(differences(copied(chain(1)).world, chain(2))).toEqual([[expect.stringMatching(/next\.last$/), '1', '2']]);
});

class Secretive {
  #count = 0;
  next() {
    return this.#count++;
  }
}

test.each([
  [() => {}, 'is a function'],
  [Symbol('x'), 'is a symbol'],
  [new EventTarget(), 'is an instance of EventTarget'],
  [new Date(0), 'is an instance of Date'],
  [new WeakMap(), 'is an instance of WeakMap'],
  [new (class Route extends Array {})(), 'is an instance of Route, which extends Array'],
  [new Secretive(), 'is an instance of Secretive, which has #private members'],
  [Object.defineProperty({}, 'speed', { get: () => 1, enumerable: true }), 'has a getter or setter of its own, speed'],
  [{ [Symbol('id')]: 1 }, 'has a hidden property, Symbol(id)'],
  [Object.assign([1], { total: 1 }), 'has properties beside its items'],
  [{ __wbg_ptr: 8 }, 'points into the memory of a WebAssembly module'],
  [modelOf(0).state.at, 'is a window on a declared part of the state'],
])('what cannot be copied is refused with its path (%#)', (value, problem) => {
  const model = modelOf({ units: [null, new Map([['tank', { part: value }]])] });
  expect(() => model.snapshot()).toThrow(`world.units[1].get("tank").part ${problem}. t.plain cannot copy it`);
});

const shared = { x: 1 };
test.each([
  [{ a: [{ x: 0.1 }] }, { a: [{ x: 0.2 }] }, ['world.a[0].x', '0.1', '0.2']],
  [{ x: 0 }, { x: -0 }, ['world.x', '0', '-0']],
  [[1], [1, 2], ['world.length', '1', '2']],
  [{ a: 1, b: 2 }, { b: 2, a: 1 }, ['Object.keys(world)', '"a, b"', '"b, a"']],
  [new Map([[7, { hp: 1 }]]), new Map([[7, { hp: 2 }]]), ['world.get(7).hp', '1', '2']],
  [new Set(['a']), new Set(['b']), ['[...world][0]', '"a"', '"b"']],
  [Uint16Array.of(1, 2), Uint16Array.of(1, 3), ['world[1]', '2', '3']],
  [
    [shared, shared],
    [shared, { x: 1 }],
    ['world[1]', 'the same object as world[0]', 'an object'],
  ],
])('a difference is named as game code would write it (%#)', (expected, actual, named) => {
  expect(differences(expected, actual)).toEqual([named]);
});

test('damaged bytes give another state or a DecodeError', () => {
  const model = modelOf({ a: [1.5, 'two', 3n], b: new Map([[shared, new Set([shared])]]), c: Int16Array.of(4) });
  const { words, parts } = model.snapshot();
  let refused = 0;
  for (let at = 0; at < parts[0].length; at++) {
    for (const byte of [0, 8, 9, 15, 127, 255]) {
      try {
        model.restore({ words, parts: [parts[0].with(at, byte)] }, 0);
      } catch (error) {
        expect(error.cause).toBeInstanceOf(DecodeError);
        refused++;
      }
    }
  }
  expect(refused).toBeGreaterThan(100);
});

test('as JSON, a state shows Maps, Sets and cycles', () => {
  const world = { scores: new Map([['red', 1n]]), seen: new Set([2]) };
  world.self = world;
  expect(JSON.parse(JSON.stringify(modelOf(world).state)).world).toEqual({
    scores: [['red', '1']],
    seen: [2],
    self: '(the same as world)',
  });
});

test('its hashes are the same in every release, since replays store them', () => {
  const world = [undefined, null, true, -3, 0.5, Number.NaN, 'é', 9n, shared, shared];
  world.push(new Map([[1, new Set([2])]]), Int16Array.of(4), new (class Ball {})());
  expect(modelOf(world).hash()).toMatchInlineSnapshot(`3266061119`);
});
