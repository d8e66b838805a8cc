import { expect, test } from 'vitest';
import { describeGameError } from './game-error.ts';

const LAB = 'file:///app/node_modules/zerolag-lab/dist';
const described = (...frames: string[]) =>
  describeGameError({ message: 'oops', stack: ['Error: oops', ...frames].join('\n    at ') });

test.each([
  ['Object.step (/app/game.ts:12:5)', 'game.ts'],
  ['/app/game.ts:12:5', 'game.ts'],
  ['async /app/game.ts:12:5', 'game.ts'],
  ['<anonymous> (/app/game.ts:12:5)', 'game.ts'],
  ['step (/my games (old)/coin rush.ts:12:5)', 'coin rush.ts'],
  ['/my games (old)/coin rush.ts:12:5', 'coin rush.ts'],
  ['step (file:///app/m%C3%BCnzen%20spiel.ts:12:5)', 'münzen spiel.ts'],
  ['step (C:\\Program Files (x86)\\game.ts:12:5)', 'game.ts'],
  ['step (/app/engine/state/physics.ts:12:5)', 'physics.ts'],
  [`step (${LAB}/clients/arena/game.js:12:5)`, 'game.js'],
])('the frame %s names %s', (frame, file) => {
  expect(described(frame)).toBe(`oops (${file}, line 12)`);
});

test("the engine's, Node's and a library's frames give way to the game's line that called them", () => {
  const inner = [
    `checked (${LAB}/engine/fixed/arithmetic.js:3:1)`,
    'set x (eval at compile (/tmp/game.mjs:1:900), <anonymous>:40:7)',
    'Array.map (<anonymous>)',
    'run (node:internal/timers:7:1)',
    'solve (/app/node_modules/physics/index.js:99:1)',
  ];
  expect(described(...inner, 'step (/app/game.ts:12:5)')).toBe('oops (game.ts, line 12)');
});

test('a game that is itself installed is named', () => {
  expect(described('step (/app/node_modules/pong/pong.js:12:5)')).toBe('oops (pong.js, line 12)');
});

test("a stack with nothing of the game's blames no line", () => {
  expect(
    described(`LiveModel.advance (${LAB}/engine/live-model.js:40:1)`, 'dist/clients/instrumented/script.js:1:1'),
  ).toBe('oops');
});
