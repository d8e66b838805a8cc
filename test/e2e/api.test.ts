import { mkdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, it } from 'vitest';
import { InputError, run } from '../../lab/index.ts';
import { packagePath } from '../../lab/package-root.ts';
import { folderWith } from '../../lab/plan/experiment/experiment.fixture.ts';

it("the manual's example type-checks and passes in a project of its own", async () => {
  const [, example] = /```ts\n(.*?)```/s.exec(readFileSync(packagePath('docs/api.md'), 'utf8'));
  const cwd = folderWith({ 'package.json': '{ "type": "module" }', 'netcode.test.ts': example });
  mkdirSync(join(cwd, 'node_modules'));
  symlinkSync(packagePath(), join(cwd, 'node_modules/zerolag-lab'), 'junction');
  symlinkSync(packagePath('node_modules/vitest'), join(cwd, 'node_modules/vitest'), 'junction');
  const inProject = execa({ cwd, preferLocal: true, localDir: packagePath(), env: { NO_COLOR: '1' } });
  await inProject`tsc --noEmit --strict --skipLibCheck --module nodenext netcode.test.ts`;
  expect((await inProject`vitest run`).stdout).toContain('2 passed');
});

it('runs a file, and throws on bad input', async () => {
  const dir = folderWith({ 'e.yaml': 'duration: 1s\nthresholds: [cancelRate < 1%]' });
  const [file, out] = [join(dir, 'e.yaml'), join(dir, 'run')];
  await expect(run(file, { out, set: ['network.rtt=1'] })).rejects.toThrow(InputError);
  const result = await run(file, { out, set: ['network.rtt=1s'] });
  expect(result).toMatchObject({
    passed: false,
    exitCode: 1,
    dir: out,
    results: { cells: [{ metrics: { cancelRate: 1 } }] },
  });
});
