import type { Command } from 'commander';
import { ExitCode } from '../../exit.ts';
import { exitCodeOfLimits, findLimits, type SearchOptions } from '../../tools/limit/search.ts';
import { compileForManyMatches } from '../compiler.ts';
import { describeLimit } from '../limit-text.ts';
import { wholeNumber } from '../option-values.ts';
import { interruptibly, playingOptions, terminalWidth } from '../terminal.ts';

const HELP = `
Examples:
  zerolag limit experiment.yaml --vary network.rtt --from 20ms --to 1s
  zerolag limit experiment.yaml --vary players.1.device.slowdown --from 1 --to 100 --json

Exit: 0 each cell flips or always passes; 1 one always fails or has a desync; 2 bad input; 3 no verdict.`;

async function search(
  file: string,
  options: SearchOptions & { json?: boolean },
  signal: AbortSignal,
): Promise<ExitCode> {
  const onTrial: SearchOptions['onTrial'] = (id, { written, outcome, seed }) =>
    console.error(
      `${id} at ${written}${seed === undefined ? '' : ` with seed ${seed}`}: ${outcome === 'noData' ? 'no data' : outcome}`,
    );
  const limits = await findLimits(file, { ...options, signal, onTrial });
  if (options.json) console.log(JSON.stringify(limits, null, 2));
  else for (const limit of limits) console.log(`\n${describeLimit(limit, terminalWidth())}`);
  const exitCode = exitCodeOfLimits(limits);
  if (!signal.aborted) return exitCode;
  console.error('Interrupted: only the cells whose search was finished are shown.');
  return exitCode === ExitCode.ok ? ExitCode.noVerdict : exitCode;
}

export function define(command: Command): void {
  playingOptions(command.description("Find, for each cell, the value of a setting at which the file's thresholds flip"))
    .requiredOption('--vary <path>', 'any numeric setting, by its dotted path')
    .requiredOption('--from <value>', 'one end of the range, with its unit')
    .requiredOption('--to <value>', 'the other end')
    .option('--precision <value>', 'how near the two values of an answer are (default: 1/200 of the range or less)')
    .option(
      '--seeds <count>',
      'searches with this many seeds, to show how far chance moves a limit (default: 4 to 10 in sim, else 1)',
      wholeNumber(1),
    )
    .option('--cell <id>', 'searches one cell')
    .option('--workers <count>', 'the most matches at once (default: what the host can bear)', wholeNumber(1))
    .option(
      '--json',
      'prints an array with `passes`, `fails` and `range` for each cell, in ms, fractions or plain numbers',
    )
    .addHelpText('after', HELP)
    .hook('preAction', compileForManyMatches)
    .action(async (file: string, options: SearchOptions) => {
      process.exitCode = await interruptibly((signal) => search(file, options, signal));
    });
}
