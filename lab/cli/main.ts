#!/usr/bin/env node
import { readdirSync, readFileSync } from 'node:fs';
import { Command, CommanderError } from 'commander';
import { ExitCode, InputError } from '../exit.ts';
import { notices } from '../host/notices.ts';
import { packagePath } from '../package-root.ts';

/** Each file in `commands/` is one command, named after it. */
interface CommandFile {
  define(command: Command): void;
}

const { version } = JSON.parse(readFileSync(packagePath('package.json'), 'utf8')) as { version: string };
const program = new Command('zerolag')
  .description('Measure rollback netcode under latency, loss, jitter and slow CPUs')
  .version(version)
  .exitOverride();

const names = readdirSync(new URL('commands', import.meta.url))
  .filter((file) => file.endsWith('.js'))
  .map((file) => file.slice(0, -'.js'.length));
// Loading only the command asked for keeps browsers and gRPC out of the start-up of the others.
const asked = names.filter((name) => name === process.argv[2]);
for (const name of asked.length > 0 ? asked : names) {
  const file: CommandFile = await import(`./commands/${name}.js`);
  file.define(program.command(name));
}

notices.on('notice', console.error);
try {
  await program.parseAsync();
} catch (error) {
  if (error instanceof CommanderError) {
    process.exitCode = error.exitCode === 0 ? ExitCode.ok : ExitCode.badInput;
  } else if (error instanceof InputError) {
    console.error(error.message);
    process.exitCode = ExitCode.badInput;
  } else {
    console.error(error);
    process.exitCode = ExitCode.noVerdict;
  }
}
