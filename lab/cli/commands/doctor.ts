import { type Command, Option } from 'commander';
import { ExitCode } from '../../exit.ts';
import { CHECKS } from '../../tools/doctor/checks.ts';
import { examine, USES, type Use } from '../../tools/doctor/examine.ts';

const HELP = `
Examples:
  zerolag doctor
  zerolag doctor --require docker

To try netem it builds the Docker image, which takes a few minutes the first time.`;

export function define(command: Command): void {
  command
    .description('Say which runners work on this machine, and how to mend the rest')
    .addOption(new Option('--require <use...>', 'checks only what these need, and exits 2 if one fails').choices(USES))
    .addHelpText('after', HELP)
    .action(async ({ require: required }: { require?: Use[] }) => {
      const checks = CHECKS.filter(({ neededBy }) => required?.includes(neededBy) ?? true);
      const isWell = await examine(checks, console.log);
      if (required && !isWell) process.exitCode = ExitCode.badInput;
    });
}
