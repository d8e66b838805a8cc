import type { Command } from 'commander';
import { ExitCode } from '../../exit.ts';
import { checkDeterminism, type SyncTestOptions } from '../../tools/synctest/synctest.ts';
import { repeated, wholeNumber } from '../option-values.ts';

const HELP = `
Examples:
  zerolag synctest game.ts
  zerolag synctest experiment.yaml --set duration=2min --set players=4
  zerolag synctest arena --browsers

Exit: 0 deterministic; 1 not, or the game threw; 2 bad input or no browser.`;

const LABELS = { ok: 'ok  ', warning: 'warning', failed: 'FAIL' };

export function define(command: Command): void {
  command
    .description('Check that a game is deterministic, by forcing a rollback at every step')
    .argument('[game]', "a game's module, a built-in game, or an experiment file", 'experiment.yaml')
    .option('--set <path=value>', 'changes a setting, as in `run`; may be repeated', repeated)
    .option(
      '--depth <steps>',
      'how far each rollback goes (default: as far as the timeout allows)',
      wholeNumber(1, 512),
    )
    .option('--browsers', 'also compares Node with Chromium and Firefox, or the one that is installed')
    .addHelpText('after', HELP)
    .action(async (target: string, options: SyncTestOptions) => {
      for await (const { outcome, text } of checkDeterminism(target, options)) {
        console.log(`${LABELS[outcome]} ${text}`);
        if (outcome === 'failed') process.exitCode = ExitCode.failed;
      }
    });
}
