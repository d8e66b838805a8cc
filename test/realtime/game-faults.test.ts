import { test } from 'vitest';
import { expectEachTold, FAULTS, OOPS, threwAt } from '../e2e/game-faults.fixture.ts';

const IN_DRAW = { 'in-draw.ts': ['draw(canvas, {', OOPS, threwAt('\\d+')] };

test("in a browser, a game's exception is told with its own file and line, the step and the seed", () =>
  expectEachTold('browser', { ...FAULTS, ...IN_DRAW }));
