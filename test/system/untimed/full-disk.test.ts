import { execa } from 'execa';
import { expect, it, onTestFinished } from 'vitest';
import { folderWith } from '../../../lab/plan/experiment/experiment.fixture.ts';
import { resultsIn, storedCellCount, zerolag } from '../../e2e/zerolag.fixture.ts';

it('completes a run that filled its disk, once there is room', async () => {
  const dir = folderWith({ 'e.yaml': 'duration: 2s\nmatrix: { seed: [1, 2, 3, 4, 5, 6, 7, 8] }' });
  const disk = folderWith();
  await execa`mount -t tmpfs -o size=256k zerolag-test ${disk}`;
  onTestFinished(async () => void (await execa`umount ${disk}`));

  const full = await zerolag(dir, 'run', 'e.yaml', '--out', disk);
  expect(full.exitCode).toBe(3);
  expect(full.stderr).toMatch(/no space left on device.*\n.*--resume/);
  expect(storedCellCount(disk)).toBeGreaterThan(0);
  expect(storedCellCount(disk)).toBeLessThan(8);

  await execa`mount -o remount,size=64m ${disk}`;
  expect((await zerolag(dir, 'run', 'e.yaml', '--out', disk, '--resume')).exitCode).toBe(0);
  await zerolag(dir, 'run', 'e.yaml', '--out', 'whole');
  expect(resultsIn(disk).cells).toEqual(resultsIn(dir, 'whole').cells);
});
