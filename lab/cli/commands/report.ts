import { type Command, Option } from 'commander';
import { REPORT_FORMATS, type ReportFormat, renderReport, writeReport } from '../../report/index.ts';

interface Options {
  readonly baseline?: string;
  readonly format: ReportFormat;
}

export function define(command: Command): void {
  command
    .description('Draw a stored run again: HTML goes to DIR/report.html, the other formats to standard output')
    .argument('<dir>', "a run's folder")
    .option('--baseline <dir>', 'the run to compare with: its folder, or a copy of its results.json')
    .addOption(new Option('--format <format>', 'what to draw').choices(REPORT_FORMATS).default('html'))
    .addHelpText(
      'after',
      `
It exits 0 whatever the run's verdict: \`zerolag gate\` judges a run.

Examples:
  zerolag report runs/new --baseline runs/main
  zerolag report runs/new --format markdown >> "$GITHUB_STEP_SUMMARY"`,
    )
    .action(async (dir: string, { format, ...options }: Options) => {
      if (format === 'html') console.log(await writeReport(dir, options));
      else process.stdout.write(await renderReport(dir, format, options));
    });
}
