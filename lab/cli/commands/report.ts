import { type Command, Option } from 'commander';
import { InputError } from '../../exit.ts';
import { REPORT_FORMATS, type ReportFormat, renderReport, writeReport } from '../../run/report/index.ts';
import { comparisonOptions, refuseIdleOptions } from '../comparison-options.ts';

interface Options {
  readonly baseline?: string;
  readonly tolerance?: number;
  readonly metric?: string[];
  readonly ignore?: string[];
  readonly format: ReportFormat;
}

function refuseFolder(dir: string, error: NodeJS.ErrnoException): never {
  if (!['EACCES', 'EPERM', 'EROFS', 'EISDIR'].includes(error.code ?? '')) throw error;
  throw new InputError(
    `The report was not written into ${dir} (${error.message}). Copy the run to a folder that you can write to.`,
  );
}

export function define(command: Command): void {
  comparisonOptions(command)
    .description('Draw a stored run again: HTML goes to DIR/report.html, the other formats to standard output')
    .argument('<dir>', "a run's folder")
    .addOption(new Option('--format <format>', 'what to draw').choices(REPORT_FORMATS).default('html'))
    .addHelpText(
      'after',
      `
It exits 0 whatever the run's verdict: \`zerolag gate\` judges a run.

Examples:
  zerolag report runs/new --baseline runs/main
  zerolag report runs/new --format markdown >> "$GITHUB_STEP_SUMMARY"`,
    )
    .action(async (dir: string, given: Options) => {
      refuseIdleOptions(given, { tolerance: ['baseline'], metric: ['baseline'], ignore: ['baseline'] });
      const { format, baseline, tolerance, metric: metrics, ignore } = given;
      const options = { baseline, tolerance, metrics, ignore };
      if (format === 'html') console.log(await writeReport(dir, options).catch((error) => refuseFolder(dir, error)));
      else process.stdout.write(await renderReport(dir, format, options));
    });
}
