import { type Command, Option } from 'commander';
import { parseDocument } from 'yaml';
import { parseDuration } from '../../../netem/index.ts';
import { type Params, renderJUnit, renderMarkdown, shellLine } from '../../../reports/index.ts';
import { type ExitCode, InputError } from '../../exit.ts';
import { asInput } from '../../plan/as-input.ts';
import { formatGate } from '../../tools/gate/gate-text.ts';
import { type GateResult, gate, gateRevisions } from '../../tools/gate/index.ts';
import { formatRevisions } from '../../tools/gate/revisions/revisions-text.ts';
import { comparisonOptions, refuseIdleOptions } from '../comparison-options.ts';
import { repeated } from '../option-values.ts';
import { interruptibly } from '../terminal.ts';

const HELP = `
Examples:
  zerolag gate runs/today
  zerolag gate runs/today --expect "cancelRate < 1%" --where network.rtt=80ms
  zerolag gate runs/today --baseline baseline.json --tolerance 10%
  zerolag gate experiment.yaml --base origin/main

Exit: 0 passed; 1 a threshold failed, a regression or a desync; 2 bad input; 3 no verdict.`;

interface Options {
  baseline?: string;
  base?: string;
  tolerance?: number;
  metric?: string[];
  ignore?: string[];
  expect?: string[];
  where?: string[];
  budget?: number;
  set?: string[];
  format: keyof typeof WRITERS;
}

const WRITERS = {
  text: formatGate,
  markdown: ({ results, comparison }: GateResult): string =>
    renderMarkdown({ results, comparison: comparison ?? undefined, needsWhole: true }),
  junit: ({ results, comparison }: GateResult): string =>
    renderJUnit({ results, comparison: comparison ?? undefined, needsWhole: true }),
  json: ({ results, ...verdict }: GateResult): string => JSON.stringify({ ...verdict, thresholds: results.thresholds }),
};

const NEEDS = {
  tolerance: ['baseline', 'base'],
  metric: ['baseline'],
  ignore: ['baseline'],
  where: ['expect'],
  budget: ['base'],
  set: ['base'],
};

function parseWhere(texts: readonly string[]): Params {
  const entries = texts.map((text) => {
    const [, axis, value] = /^([^=]+)=(.+)$/.exec(text) ?? [];
    if (axis === undefined) throw new InputError(`--where ${text}: Write AXIS=VALUE, such as network.rtt=80ms.`);
    return [axis.trim(), parseDocument(value).toJS()];
  });
  return Object.fromEntries(entries);
}

function gateStored(path: string, options: Options): ExitCode {
  if (/\.ya?ml$/i.test(path)) {
    throw new InputError(`${path} is an experiment. Add --base GIT_REF, or run it and give the gate the run's folder.`);
  }
  const { baseline, tolerance, metric: metrics, ignore, expect = [] } = options;
  const where = parseWhere(options.where ?? []);
  const result = gate(path, {
    baseline,
    tolerance,
    metrics,
    ignore,
    thresholds: expect.map((text) => ({ expect: text, where })),
  });
  console.log(WRITERS[options.format](result));
  return result.exitCode;
}

async function gateCost(file: string, base: string, options: Options, signal: AbortSignal): Promise<ExitCode> {
  const { tolerance, budget, set, format } = options;
  if (format === 'junit') throw new InputError('With --base, --format is text, markdown or json.');
  const result = await gateRevisions(file, { base, tolerance, budget, set, signal });
  const command = shellLine(['zerolag', ...process.argv.slice(2)]);
  console.log(format === 'json' ? JSON.stringify(result) : formatRevisions(result, base, command, format));
  return result.exitCode;
}

export function define(command: Command): void {
  const base = new Option('--base <git-ref>', "compares the real CPU cost of the experiment's game with this revision");
  const format = new Option('--format <format>', 'what to print').choices(Object.keys(WRITERS)).default('text');
  comparisonOptions(command)
    .description('Judge a stored run against its thresholds and a baseline, or a game against a git revision')
    .argument('<path>', "a run's folder or results file; with --base, an experiment file")
    .option('--expect <threshold>', "judges one more threshold, beside the run's own; may be repeated", repeated)
    .option('--where <axis=value>', 'applies --expect to some cells only; may be repeated', repeated)
    .addOption(base.conflicts(['baseline', 'expect']))
    .option('--budget <duration>', 'the most time to spend on --base (default: 100s)', (text) =>
      asInput(() => parseDuration(text)),
    )
    .option('--set <path=value>', 'with --base, changes a setting of the experiment; may be repeated', repeated)
    .addOption(format)
    .addHelpText('after', HELP)
    .action(async (path: string, options: Options) => {
      refuseIdleOptions(options, NEEDS);
      const { base } = options;
      process.exitCode =
        base === undefined
          ? gateStored(path, options)
          : await interruptibly((signal) => gateCost(path, base, options, signal));
    });
}
