import type { Command } from 'commander';
import { parseShare } from '../../netem/index.ts';
import { InputError } from '../exit.ts';
import { asInput } from '../plan/as-input.ts';
import { repeated } from './option-values.ts';

/** `gate` and `report` take the same ones, so that a report can show just what the gate judged. */
export function comparisonOptions(command: Command): Command {
  return figureOptions(
    command.option('--baseline <path>', 'the run to compare with: its folder, or a copy of its results.json'),
  );
}

/** Which figures are compared, and how strictly. */
export function figureOptions(command: Command): Command {
  return command
    .option('--tolerance <share>', 'how much worse still counts as the same (default: 5%)', (text) =>
      asInput(() => parseShare(text)),
    )
    .option('--metric <name>', 'compares only this figure; may be repeated', repeated)
    .option('--ignore <name>', 'leaves this metric or figure out of the comparison; may be repeated', repeated);
}

/** `needs` lists each option that does nothing without one of some others. */
export function refuseIdleOptions(options: object, needs: Readonly<Record<string, readonly string[]>>): void {
  for (const [name, others] of Object.entries(needs)) {
    if (name in options && !others.some((other) => other in options)) {
      throw new InputError(`--${name} has no effect without ${others.map((other) => `--${other}`).join(' or ')}.`);
    }
  }
}
