import { type Command, Option } from 'commander';
import {
  cellLabel,
  effortText,
  estimateText,
  type Tuning,
  toPaste,
  tradeOffOf,
  tuningAnswer,
  valueText,
} from '../../../reports/index.ts';
import { ExitCode, worstExitCode } from '../../exit.ts';
import { printable } from '../../printable.ts';
import { exitCodeOfTunings, type TuneOptions, tune } from '../../tools/tune/tune.ts';
import { writeTuning } from '../../tools/tune/tuning-files.ts';
import { compileForManyMatches } from '../compiler.ts';
import { repeated, wholeNumber } from '../option-values.ts';
import { plainTable } from '../summary.ts';
import { interruptibly, playingOptions, terminalWidth } from '../terminal.ts';

const HELP = `
Examples:
  zerolag tune experiment.yaml --vary engine.timeout=100ms..400ms --vary engine.inputDelay=0..8 --maximize playableRate
  zerolag tune experiment.yaml --vary engine.inputDelay=0..12 --minimize inputLatency.p95 --budget 1min --json

Exit: 0 each cell has a winner; 1 none meets the thresholds, or a desync; 2 bad input; 3 no verdict.`;

const PROGRESS_EVERY = 5000;

function tradeOffTable(tuning: Tuning, width: number): string[] {
  const front = tradeOffOf(tuning);
  if (front.length < 2) return [];
  const head = [Object.keys(front[0].written).join(', '), tuning.against, tuning.metric, 'matches', 'thresholds'];
  const rows = front.map((trial) => [
    Object.values(trial.written).join(', '),
    valueText(tuning.against, trial.against),
    estimateText(tuning, trial),
    String(trial.matches),
    trial.outcome === 'passes' ? 'hold' : 'missed',
  ]);
  return [`The trade-off, as the search saw it:\n${plainTable(head, rows, width)}`];
}

function describe(tuning: Tuning, width: number): string {
  const { best, params } = tuning;
  return [
    [...(Object.keys(params).length > 0 ? [cellLabel(tuning)] : []), ...tuningAnswer(tuning)].map(printable).join('\n'),
    ...(best ? [toPaste(best)] : []),
    ...tradeOffTable(tuning, width),
    [effortText(tuning), ...(best?.reproduce ? [`The winner's matches: ${printable(best.reproduce)}`] : [])].join('\n'),
  ].join('\n\n');
}

type Options = TuneOptions & { readonly json?: boolean; readonly out?: string };

async function search(file: string, options: Options, signal: AbortSignal): Promise<ExitCode> {
  let told = performance.now();
  const onProgress: TuneOptions['onProgress'] = ({ cell, stage, matches }) => {
    if (performance.now() - told < PROGRESS_EVERY) return;
    told = performance.now();
    console.error(`${cell}: ${stage}, ${matches} matches so far`);
  };
  const tunings = await tune(file, { ...options, signal, onProgress });
  if (options.json) console.log(JSON.stringify(tunings, null, 2));
  else for (const tuning of tunings) console.log(`${describe(tuning, terminalWidth())}\n`);
  if (tunings.length > 0) {
    const page = await writeTuning(file, tunings, options.out);
    (options.json ? console.error : console.log)(`Report: ${page}`);
  }
  if (signal.aborted) console.error('Interrupted: only the cells whose search was finished are shown.');
  return worstExitCode([exitCodeOfTunings(tunings), signal.aborted ? ExitCode.noVerdict : ExitCode.ok]);
}

export function define(command: Command): void {
  playingOptions(command.description("Search several settings for the best that meet the file's thresholds"))
    .requiredOption(
      '--vary <path=from..to>',
      'a numeric setting and its range, with :STEP if you like; may be repeated',
      repeated,
    )
    .option('--maximize <metric>', 'the figure to make as high as it goes')
    .option('--minimize <metric>', 'the figure to make as low as it goes')
    .option('--against <metric>', 'the other figure of the trade-off (default: inputLatency.p95, or playableRate)')
    .option('--budget <time>', 'the most time that it may take (default: 5min)')
    .addOption(
      new Option('--confirm <runner>', 'also plays the winner there, after the budget').choices(['browser', 'docker']),
    )
    .option('--confirm-matches <count>', 'how many matches it plays there (default: 4)', wholeNumber(1))
    .option('--cell <id>', 'tunes one cell')
    .option('--workers <count>', 'the most matches at once (default: what the host can bear)', wholeNumber(1))
    .option('--out <dir>', 'where tuning.html and tuning.json go (default: a new folder under runs/)')
    .option('--json', 'prints an array with `best` and `trials` for each cell, in ms, fractions or plain numbers')
    .addHelpText('after', HELP)
    .hook('preAction', compileForManyMatches)
    .action(async (file: string, options: Options) => {
      process.exitCode = await interruptibly((signal) => search(file, options, signal));
    });
}
