import { expect, test } from 'vitest';
import { COUNTER_GAME, folderWith } from '../../lab/plan/experiment/experiment.fixture.ts';
import { zerolag } from '../e2e/zerolag.fixture.ts';

test("tune confirms sim's winner in browsers", async () => {
  const dir = folderWith({
    'counter.ts': COUNTER_GAME,
    'e.yaml': 'game: counter.ts\nduration: 2s\nwarmup: 1s\nnetwork: { rtt: 300ms }\nengine: { timeout: 50ms }',
  });
  const search = ['--vary', 'engine.timeout=50ms..400ms:350ms', '--minimize', 'cancelRate'];
  const { stdout, exitCode } = await zerolag(
    dir,
    'tune',
    'e.yaml',
    ...search,
    '--confirm',
    'browser',
    '--confirm-matches',
    '1',
  );
  expect(stdout).toContain('The gain is −100 points');
  expect(stdout).toContain('Confirmed on the browser runner: 0% in 1 match, which gave 0% before.');
  expect(exitCode).toBe(0);
});
