#!/usr/bin/env node
import { readFileSync } from 'node:fs';
import { Command, CommanderError } from 'commander';
import { ExitCode, InputError } from '../exit.ts';
import { notices } from '../host/notices.ts';
import { packagePath } from '../package-root.ts';
import { COMMANDS } from './command-list.ts';
import { describeFailure, gatherTemporaryFiles, guardOutput } from './machine.ts';

const { version } = JSON.parse(readFileSync(packagePath('package.json'), 'utf8')) as { version: string };
const program = new Command('zerolag')
  .description('Measure rollback netcode under latency, loss, jitter and slow CPUs')
  .version(version)
  .exitOverride();

// The command is the first word that is no option, as in `zerolag help run`.
const called = process.argv.slice(2).find((word) => word !== 'help' && !word.startsWith('-'));
for (const [name, [summary, load]] of Object.entries(COMMANDS)) {
  const command = program.command(name).summary(summary);
  if (name === called) (await load()).define(command);
}

notices.on('notice', console.error);
guardOutput();
gatherTemporaryFiles();
// Node's own exit code would say that a threshold failed.
process.on('uncaughtException', (error) => {
  console.error(describeFailure(error));
  process.exit(ExitCode.noVerdict);
});
try {
  await program.parseAsync();
} catch (error) {
  if (error instanceof CommanderError) {
    process.exitCode = error.exitCode === 0 ? ExitCode.ok : ExitCode.badInput;
  } else if (error instanceof InputError) {
    console.error(error.message);
    process.exitCode = ExitCode.badInput;
  } else {
    console.error(describeFailure(error));
    process.exitCode = ExitCode.noVerdict;
  }
}
