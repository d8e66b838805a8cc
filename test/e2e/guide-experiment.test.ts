import { expect, test } from 'vitest';
import { typeIn } from './guide.fixture.ts';
import { resultsIn } from './zerolag.fixture.ts';

test("the lab measures the guide's game", async () => {
  const { folder, follow } = typeIn();
  await follow('npx zerolag synctest lab.ts');
  await follow('npx zerolag run experiment.yaml --out run');
  const [near, far] = resultsIn(folder, 'run').cells.map(({ metrics }) => metrics['rollbackDepth.mean']);
  // 120 ms more are 7.2 steps, give or take one.
  expect(Math.abs(far - near - 7.2)).toBeLessThan(1);
});
