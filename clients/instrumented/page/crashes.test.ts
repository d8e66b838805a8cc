import { expect, test } from 'vitest';
import { describeThrown } from './crashes.ts';

const thrown = (stack) => Object.assign(new Error('boom'), { stack });

test.each([
  ['Chromium', 'Error: boom\n    at http://a:1/page.js:2:3'],
  ['Firefox', 'step/<@http://a:1/page.js:2:3'],
  ['Safari', 'module code@http://a:1/page.js:2:3'],
])("%s's stack gives the message once, and then the places", (_, stack) => {
  expect(describeThrown(thrown(stack))).toBe('Error: boom\n    at http://a:1/page.js:2:3');
});

test('what is no error is given as text', () => {
  expect([describeThrown('boom'), describeThrown(null)]).toEqual(['boom', 'null']);
});
