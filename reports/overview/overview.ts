import {
  type Cell,
  type Comparison,
  cellLabel,
  FIGURES,
  type Results,
  reproduceCommand,
  shellLine,
} from '../results/index.ts';
import { cellJudge } from '../verdicts/cell-verdict.ts';
import { DEFAULT_PLAYABLE } from '../verdicts/playable.ts';
import { type Verdict, verdictOf } from '../verdicts/run-verdict.ts';
import { type Agreement, agreementOf } from './agreement.ts';
import { type Axis, AxisIndex, placeLabel } from './axes.ts';
import { type Caveat, Caveats } from './caveats.ts';
import { type BaselineSummary, baselineSummary } from './changes.ts';
import { outcomesOf } from './outcomes.ts';
import { type PopulationCell, populationCell } from './population.ts';
import { worstFirst } from './ranking.ts';
import type { Row } from './row.ts';
import { listed } from './wording.ts';

export type RunHeader = Omit<Results, 'cells'>;

/** What every format is drawn from. The cells are gone through once, so they may come from disk one at a time. */
export interface ReportInput {
  readonly results: RunHeader & { readonly cells: Iterable<Cell> };
  readonly comparison?: Comparison | undefined;
  /** The verdict is on the whole matrix, as the gate's is, so that one shard of it has none. */
  readonly needsWhole?: boolean;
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
  /** What each player needs, as a phrase. There are several only if `playable` is an axis. */
  readonly playable: readonly string[];
  /** The links and devices that players were given, each once, with a preset's values. */
  readonly networks: readonly string[];
  readonly devices: readonly string[];
  /** Of a very large run, the first cells that have one. */
  readonly populations: readonly PopulationCell[];
  readonly baseline: BaselineSummary | null;
  readonly agreement: readonly Agreement[];
}

const MOST_CELLS_BY_PLAYER = 500;

function hasUnlikePlayers({ conditions: { players, events } }: Cell): boolean {
  return events.length > 0 || new Set(players.map((player) => JSON.stringify(player))).size > 1;
}

export function overviewOf({ results: { cells, ...run }, comparison, needsWhole = false }: ReportInput): Overview {
  const index = new AxisIndex(run.axes, run.runner.includes(','));
  const caveats = new Caveats();
  const judge = cellJudge(run);
  const changes = new Map(comparison?.cells.map(({ id, verdict }) => [id, verdict]));
  const names = [...FIGURES.keys()];
  const valuesOf = ({ metrics }: Pick<Cell, 'metrics'>): Row['values'] => names.map((name) => metrics[name] ?? null);
  const playable = new Set<string>();
  const unlabelled: Omit<Row, 'label'>[] = [];
  const populations: PopulationCell[] = [];
  let matches = 0;
  const [networks, devices] = [new Set<string>(), new Set<string>()];
  for (const cell of cells) {
    const { id, runner, status, reasons } = cell;
    caveats.addCell(cell, unlabelled.length);
    if (runner !== 'load') matches += cell.matches.length;
    for (const { network, device } of cell.conditions.players) {
      networks.add(network);
      devices.add(device);
    }
    playable.add(listed((cell.playable ?? DEFAULT_PLAYABLE).map(({ expect }) => expect)));
    if (populations.length < MOST_CELLS_BY_PLAYER) populations.push(...populationCell(cell, unlabelled.length));
    unlabelled.push({
      id,
      runner,
      status,
      reasons,
      fullLabel: cellLabel(run.runner.includes(',') ? { id, params: { ...cell.params, runner } } : cell),
      at: index.place(cell),
      ...judge(cell),
      change: changes.get(id) ?? null,
      playerCount: cell.players.length,
      hasUnlikePlayers: hasUnlikePlayers(cell),
      hasPopulation: cell.population !== undefined,
      playableInterval: cell.intervals.playableRate ?? null,
      values: valuesOf(cell),
      players: run.plannedCells <= MOST_CELLS_BY_PLAYER || hasUnlikePlayers(cell) ? cell.players.map(valuesOf) : [],
      outcomes: outcomesOf(cell),
      reproduce: reproduceCommand(run, cell),
    });
  }
  const axes = index.axes();
  const rows = unlabelled.map((row) => Object.assign(row, { label: placeLabel(axes, row.at) || row.fullLabel }));
  caveats.addRun(run, rows.length, comparison);
  return {
    run,
    command: shellLine(['zerolag', ...run.command]),
    verdict: verdictOf({ run, axes, rows, comparison, needsWhole }),
    caveats: caveats.list(),
    axes,
    rows,
    ranking: worstFirst(rows),
    matches,
    playable: [...playable],
    networks: [...networks],
    devices: [...devices],
    populations,
    baseline: comparison ? baselineSummary(comparison, rows) : null,
    agreement: agreementOf(axes, rows),
  };
}
