import { mkdir } from 'node:fs/promises';
import { dirname, extname, resolve } from 'node:path';
import { type Command, Option } from 'commander';
import {
  attachment,
  renderHtml,
  renderTrendCsv,
  renderTrendMarkdown,
  TREND_WORDS,
  type Trend,
} from '../../../reports/index.ts';
import { InputError, MachineError } from '../../exit.ts';
import { printable } from '../../printable.ts';
import { pageBundle } from '../../run/report/page-bundle.ts';
import { writeWhole } from '../../store/stored-json.ts';
import { trend } from '../../tools/trend/trend.ts';
import { figureOptions } from '../comparison-options.ts';

const HELP = `
It exits 0 whatever it finds: the JSON's \`drifts\` are there for a script to judge.

Examples:
  zerolag run experiment.yaml --label v1.4 --out history/v1.4
  zerolag trend history/v1.2 history/v1.3 history/v1.4
  zerolag trend history/*.json --format markdown >> "$GITHUB_STEP_SUMMARY"`;

const answerOf = ({ outcome, summary }: Trend): string => `${TREND_WORDS[outcome]}: ${summary}`;

const WRITERS = {
  html: (found: Trend): string =>
    renderHtml({ title: `${found.name}, over time`, answer: answerOf(found) }, pageBundle(), [
      attachment('trend', JSON.stringify(found)),
    ]),
  markdown: renderTrendMarkdown,
  csv: renderTrendCsv,
  json: (found: Trend): string => `${JSON.stringify(found)}\n`,
};
type Format = keyof typeof WRITERS;
const EXTENSIONS: Readonly<Record<string, Format>> = { '.md': 'markdown', '.csv': 'csv', '.json': 'json' };

interface Options {
  readonly format?: Format;
  readonly out?: string;
  readonly tolerance?: number;
  readonly metric?: string[];
  readonly ignore?: string[];
}

async function save(path: string, text: string): Promise<void> {
  await mkdir(dirname(path), { recursive: true });
  writeWhole(path, text);
}

export function define(command: Command): void {
  const format = new Option('--format <format>', "what to draw (default: by --out's ending, else html)");
  command
    .description('Draw each figure over releases, and name those that have drifted')
    .argument('<dir...>', "the runs, oldest first: each a run's folder, or a copy of its results.json")
    .addOption(format.choices(Object.keys(WRITERS)))
    .option('--out <file>', 'where to write it (default: trend.html for html, else standard output)');
  figureOptions(command)
    .addHelpText('after', HELP)
    .action(async (dirs: string[], { tolerance, metric: metrics, ignore, ...options }: Options) => {
      const format = options.format ?? EXTENSIONS[extname(options.out ?? '').toLowerCase()] ?? 'html';
      const out = options.out ?? (format === 'html' ? 'trend.html' : undefined);
      if (out !== undefined && dirs.some((dir) => resolve(dir) === resolve(out))) {
        throw new InputError(`--out ${out} is one of the runs. Name another file.`);
      }
      const found = trend(dirs, { tolerance, metrics, ignore });
      if (out === undefined) return void process.stdout.write(WRITERS[format](found));
      await save(out, WRITERS[format](found)).catch(MachineError.saying(`The trend was not written to ${out}`));
      console.log(`${printable(answerOf(found))}\n${out}`);
    });
}
