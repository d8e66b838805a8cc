import type { Command } from 'commander';
import { ExitCode } from '../../exit.ts';
import { loadExperiment } from '../../plan/experiment/experiment.ts';
import { type RunOptions, runExperiment } from '../../run/run.ts';
import { parseShard, selectCells } from '../../run/selection.ts';
import { StorageError } from '../../store/storage-error.ts';
import { compileForManyMatches } from '../compiler.ts';
import { wholeNumber } from '../option-values.ts';
import { summaryOf } from '../summary.ts';
import { interruptibly, playingOptions, progressBar, terminalWidth } from '../terminal.ts';

const HELP = `
Examples:
  zerolag run examples/latency-matrix.yaml
  zerolag run experiment.yaml --runner browser --set network.rtt=160ms --out runs/slow

Exit: 0 all held; 1 a threshold failed or a desync; 2 bad input, nothing ran; 3 no verdict.`;

async function list(file: string, options: RunOptions): Promise<void> {
  const shard = options.shard === undefined ? null : parseShard(options.shard);
  const experiment = await loadExperiment(file, options);
  for (const warning of experiment.warnings) console.error(`Warning: ${warning}`);
  for (const { id } of selectCells(experiment, options.cell, shard)) console.log(id);
}

async function run(file: string, options: RunOptions, signal: AbortSignal): Promise<ExitCode> {
  const bar = progressBar();
  let resume = '';
  const onStart: RunOptions['onStart'] = ({ dir, warnings }) => {
    for (const warning of warnings) console.error(`Warning: ${warning}`);
    resume = `the same command with ${options.out === undefined ? `--out ${dir} ` : ''}--resume completes the run.`;
  };
  try {
    const conclusion = await runExperiment(file, { ...options, signal, onStart, onProgress: bar.show }).finally(
      bar.stop,
    );
    console.log(summaryOf(conclusion, terminalWidth()));
    if (signal.aborted) console.error(`Interrupted: ${resume}`);
    return conclusion.exitCode;
  } catch (error) {
    if (!(error instanceof StorageError)) throw error;
    console.error(`${error.message}\nOnce there is room, ${resume || 'run it again.'}`);
    return ExitCode.noVerdict;
  }
}

export function define(command: Command): void {
  playingOptions(
    command.description("Run an experiment's matrix, write its results and report, and judge its thresholds"),
  )
    .option('--out <dir>', "the run's folder (default: a new one under runs/)")
    .option('--label <text>', 'names the run in a trend, such as v1.4')
    .option('--overwrite', 'replaces an earlier run in that folder')
    .option('--resume', 'completes the run in that folder (default: the newest of this experiment under runs/)')
    .option('--cell <id>', 'runs one cell')
    .option('--shard <i/n>', 'runs the Ith of N parts, counted from 1, for `zerolag merge`')
    .option('--workers <count>', 'the most matches at once (default: what the host can bear)', wholeNumber(1))
    .option('--profile', "stores a .cpuprofile of each player's Worker")
    .option('--list', "checks the file and prints its cells' ids, without running")
    .addHelpText('after', HELP)
    .hook('preAction', compileForManyMatches)
    .action(async (file: string, options: RunOptions & { list?: boolean }) => {
      if (options.list) await list(file, options);
      else process.exitCode = await interruptibly((signal) => run(file, options, signal));
    });
}
