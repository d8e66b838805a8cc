import {
  type Cell,
  type Comparison,
  cellLabel,
  FIGURES,
  type Results,
  reproduceCommand,
  shellLine,
} from '../results/index.ts';
import { type Agreement, agreementOf } from './agreement.ts';
import { type Axis, AxisIndex } from './axes.ts';
import { type Caveat, Caveats } from './caveats.ts';
import { type BaselineSummary, baselineSummary } from './changes.ts';
import { outcomesOf } from './outcomes.ts';
import { playabilityJudge } from './playability.ts';
import { worstFirst } from './ranking.ts';
import type { Row } from './row.ts';
import { type Verdict, verdictOf } from './verdict.ts';

export type RunHeader = Omit<Results, 'cells'>;

/** What every format is drawn from. The cells are gone through once, so they may come from disk one at a time. */
export interface ReportInput {
  readonly results: RunHeader & { readonly cells: Iterable<Cell> };
  readonly comparison?: Comparison | undefined;
}

/** A run, judged and ranked. It is plain JSON. */
export interface Overview {
  readonly run: RunHeader;
  /** The shell command that made the run. */
  readonly command: string;
  readonly verdict: Verdict;
  readonly caveats: readonly Caveat[];
  readonly axes: readonly Axis[];
  readonly rows: readonly Row[];
  /** Indexes into `rows`, worst cell first. */
  readonly ranking: readonly number[];
  readonly matches: number;
  /** The links and devices that players were given, each once, with a preset's values. */
  readonly networks: readonly string[];
  readonly devices: readonly string[];
  readonly baseline: BaselineSummary | null;
  readonly agreement: readonly Agreement[];
}

export function overviewOf({ results: { cells, ...run }, comparison }: ReportInput): Overview {
  const index = new AxisIndex(run.axes, run.runner.includes(','));
  const caveats = new Caveats();
  const judge = playabilityJudge(run.thresholds);
  const changes = new Map(comparison?.cells.map(({ id, verdict }) => [id, verdict]));
  const names = [...FIGURES.keys()];
  const rows: Row[] = [];
  let matches = 0;
  const [networks, devices] = [new Set<string>(), new Set<string>()];
  for (const cell of cells) {
    const { id, runner, status, reasons } = cell;
    caveats.addCell(cell, rows.length);
    if (runner !== 'load') matches += cell.matches.length;
    for (const { network, device } of cell.conditions.players) {
      networks.add(network);
      devices.add(device);
    }
    rows.push({
      id,
      runner,
      status,
      reasons,
      label: cellLabel(run.runner.includes(',') ? { id, params: { ...cell.params, runner } } : cell),
      at: index.place(cell),
      ...judge(cell),
      change: changes.get(id) ?? null,
      values: names.map((name) => cell.metrics[name] ?? null),
      outcomes: outcomesOf(cell),
      reproduce: reproduceCommand(run, cell),
    });
  }
  caveats.addRun(run, rows.length, comparison);
  return {
    run,
    command: shellLine(['zerolag', ...run.command]),
    verdict: verdictOf(run, rows, comparison),
    caveats: caveats.list(),
    axes: index.axes,
    rows,
    ranking: worstFirst(rows),
    matches,
    networks: [...networks],
    devices: [...devices],
    baseline: comparison ? baselineSummary(comparison, rows) : null,
    agreement: agreementOf(index.axes, rows),
  };
}
