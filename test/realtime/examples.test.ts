import { expect, test } from 'vitest';
import { answerOf } from '../e2e/examples.fixture.ts';

test('fighter: it is played and drawn in a browser', async () => {
  const each = await answerOf(
    'fighter',
    '--runner',
    'browser',
    '--set',
    'duration=3s',
    '--cell',
    'engine.inputDelay-0',
  );
  expect(each('rollbackDepth.p50')[0]).toBeGreaterThan(5);
  expect(each('frameTime.count')[0]).toBeGreaterThan(60);
});
