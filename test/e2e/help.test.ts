import { readdirSync } from 'node:fs';
import { basename } from 'node:path';
import { expect, test } from 'vitest';
import { packagePath } from '../../lab/package-root.ts';
import { zerolag } from './zerolag.fixture.ts';

const commands = readdirSync(packagePath('lab/cli/commands'))
  .map((file) => basename(file, '.ts'))
  .flatMap((name) => (name === 'kubernetes' ? ['kubernetes job', 'kubernetes load'] : name));

test.each(commands)('%s --help has examples, which use only its own options', async (name) => {
  const { exitCode, stdout } = await zerolag('.', ...name.split(' '), '--help');
  const examples = stdout.match(new RegExp(`(?<=^ {2}.*)zerolag ${name}\\b[^|#\\n]*`, 'gm')) ?? [];
  const options = stdout.match(/(?<=^ {2})--[\w-]+/gm) ?? [];
  expect(examples).not.toEqual([]);
  expect(options).toEqual(expect.arrayContaining(examples.join(' ').match(/--[\w-]+/g) ?? []));
  expect(exitCode).toBe(0);
});

test('an unknown command or option is bad input', async () => {
  expect(await zerolag('.', 'rnu')).toMatchObject({ exitCode: 2, stderr: expect.stringContaining('Did you mean run') });
  expect((await zerolag('.', 'run', 'a.yaml', '--fast')).exitCode).toBe(2);
});

test('the help lists every command, and `help` gives that of one', async () => {
  const listed = (await zerolag('.', '--help')).stdout.match(/(?<=^ {2})(?!help)\w+/gm);
  expect(listed.toSorted()).toEqual([...new Set(commands.map((name) => name.split(' ')[0]))]);
  expect((await zerolag('.', 'help', 'trace')).stdout).toBe((await zerolag('.', 'trace', '--help')).stdout);
});
