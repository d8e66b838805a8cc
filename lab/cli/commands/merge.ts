import type { Command } from 'commander';
import { ExitCode } from '../../exit.ts';
import { mergeShards } from '../../run/merge.ts';
import { StorageError } from '../../store/storage-error.ts';
import { summaryOf } from '../summary.ts';
import { terminalWidth } from '../terminal.ts';

export function define(command: Command): void {
  command
    .description('Join the shards of a run, and judge the whole')
    .argument('<dirs...>', "each shard's folder")
    .requiredOption('--out <dir>', 'the folder for the whole run')
    .option('--overwrite', 'replaces an earlier run in that folder')
    .addHelpText('after', '\nExample:\n  zerolag merge runs/shard-1 runs/shard-2 --out runs/whole')
    .action(async (dirs: string[], { out, overwrite }: { out: string; overwrite?: boolean }) => {
      try {
        const conclusion = await mergeShards(dirs, out, overwrite);
        console.log(summaryOf(conclusion, terminalWidth()));
        process.exitCode = conclusion.exitCode;
      } catch (error) {
        if (!(error instanceof StorageError)) throw error;
        console.error(`${error.message}\nOnce there is room, merge again with --overwrite.`);
        process.exitCode = ExitCode.noVerdict;
      }
    });
}
