import { expect, test } from 'vitest';
import arena from './arena/index.ts';
import { calibrated, costModel } from './cost-table.ts';

const sample = (at, step, wave) => ({ at, step, wave, copy: 0, hash: 0, view: 0, network: 0 });
const table = { game: 'arena', option: 'entities', samples: [sample(100, 1, 6), sample(200, 2, 5), sample(400, 6, 4)] };

test.each([
  [0, 1, 6],
  [150, 1.5, 5.5],
  [200, 2, 5],
  [300, 4, 4.5],
  [4000, 78, 4],
])('at %i entities a step costs %f and a wave %f', (entities, step, wave) => {
  expect(costModel(table)({ entities })).toMatchObject({ step, wave });
});

test('a table of one sample holds for any options', () => {
  expect(costModel({ ...table, option: null, samples: [sample(0, 3, 1)] })({ entities: 9 }).step).toBe(3);
});

test('costs of another game, or by an option that is gone, are refused', () => {
  expect(() => calibrated(arena, { ...table, game: 'pong' })).toThrow(/is of pong.*calibrate/);
  expect(() => calibrated(arena, { ...table, option: 'balls' })).toThrow(/option balls/);
});

test("arena's costs grow with its entities", () => {
  const [light, heavy] = [200, 2000].map((entities) => arena.costs({ entities }, 2).step);
  expect(heavy / light).toBeGreaterThan(3);
});
