import { existsSync, readFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { execa } from 'execa';
import { expect, onTestFinished, test } from 'vitest';
import { packagePath } from '../../lab/package-root.ts';

const script = packagePath('scripts/awake-cores');
const SOON = { timeout: 10_000 };

async function loopsWatching(pid) {
  const { stdout } = await execa({ lines: true })`ps -e -ww -o pid=,cls=,psr=,args=`;
  return stdout
    .map((line) => line.trim().split(/\s+/))
    .filter(([, , , ...words]) => words.join(' ').startsWith(`sh -c while kill -0 ${pid} `))
    .map(([id, policy, core]) => ({ id, policy, core }));
}

test('each core has a loop of the lowest priority, until the command is killed', async () => {
  const command = execa({ reject: false })`${script} sleep 60`;
  onTestFinished(() => command.kill('SIGKILL'));
  await expect.poll(() => loopsWatching(command.pid), SOON).toHaveLength(availableParallelism());

  const loops = await loopsWatching(command.pid);
  expect(new Set(loops.map(({ core }) => core)).size).toBe(loops.length);
  for (const { id, policy } of loops) {
    expect(policy).toBe('IDL');
    if (existsSync('/proc/self/autogroup')) expect(readFileSync(`/proc/${id}/autogroup`, 'utf8')).toMatch(/nice 19/);
  }

  command.kill('SIGKILL');
  await expect.poll(() => loopsWatching(command.pid), SOON).toEqual([]);
});

test("the command's output and exit code are its own", async () => {
  const result = await execa({ reject: false })`${script} sh -c ${'echo "$0"; exit 3'} ${'two words'}`;
  expect(result).toMatchObject({ stdout: 'two words', stderr: '', exitCode: 3 });
});
