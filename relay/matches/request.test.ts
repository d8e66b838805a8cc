import { expect, it } from 'vitest';
import { defineGame, t } from '../../engine/index.ts';
import { matchRules, matchSettings } from '../../engine/internal.ts';
import { termsOf } from './request.ts';

const game = defineGame({
  name: 'still',
  options: {},
  commands: {},
  state: () => t.struct({ count: t.u8 }),
  setup() {},
  step() {},
});

it.each([
  [{}, 'never', 0, false],
  [{}, 'always', 0.99, true],
  [{ simulate: 'never' }, 'always', 0, false],
  [{}, 0.1, 0.09, true],
  [{}, 0.1, 0.1, false],
  [{ important: true }, 0, 0.99, true],
  [{ important: true }, 'never', 0, false],
])('under %j, a default of %s and a draw of %d, simulates: %s', (request, fallback, draw, simulates) => {
  expect(termsOf({ game: 'still', ...request }, [game], fallback, draw).reference).toBe(simulates ? game : undefined);
});

it('refuses to simulate from rules alone, where it could only forward', () => {
  const rules = matchRules(game, matchSettings());
  expect(() => termsOf({ rules, simulate: 0.1 }, [game], 'never', 0.5)).toThrow('simulating needs `game`');
});

it("refuses rules that are not its own game's", () => {
  const rules = matchRules(game, matchSettings({ seed: 2 }));
  expect(() => termsOf({ rules, game: 'still' }, [game], 'never', 0)).toThrow('the rules are not those');
});
