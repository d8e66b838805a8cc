import { cpSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { packagePath } from '../../lab/package-root.ts';
import { folderWith } from '../../lab/plan/experiment/experiment.fixture.ts';
import { zerolag } from './zerolag.fixture.ts';

it('names the cause where a report cannot be written', async () => {
  const dir = folderWith();
  cpSync(packagePath('test/samples/baseline-1.json'), join(dir, 'results.json'));
  // Permissions would not stop root.
  mkdirSync(join(dir, 'report.html'));
  const { exitCode, stderr } = await zerolag(dir, 'report', '.');
  expect(stderr).toMatch(/^The report was not written into \. .*that you can write to\.$/);
  expect(exitCode).toBe(2);
});
