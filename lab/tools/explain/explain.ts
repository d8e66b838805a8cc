import { greatest } from 'd3-array';
import { type Cell, cellLabel } from '../../../reports/index.ts';
import { InputError } from '../../exit.ts';
import { measureMatch } from '../../measure/index.ts';
import { loadGame } from '../../plan/games/index.ts';
import type { MatchPlan } from '../../plan/match-plan.ts';
import type { MatchRecord } from '../../runners/runner.ts';
import { type SimulatedPacket, simulateMatch } from '../../runners/sim/index.ts';
import { openRun, type StoredRun } from '../../store/run-folder.ts';
import { type CommandChoice, chooseCommand } from './choose-command.ts';
import { type Story, storyOf } from './story.ts';

export interface ExplainOptions extends CommandChoice {
  /** By default, the cell and the match with the worst moment. */
  readonly cell?: string;
  readonly match?: number;
}

export interface Explanation extends Story {
  readonly cell: string;
  readonly label: string;
  readonly match: number;
  /** Set if the match broke off, or is not the one that was stored. */
  readonly warning: string | null;
}

const MOST_IDS_LISTED = 10;

function chooseCell(run: StoredRun, id: string | undefined): Cell {
  const cell =
    id === undefined
      ? greatest(run.cells(), (candidate: Cell) => run.detail(candidate.id)?.worst?.severity ?? 0)
      : run.results().cells.find((candidate) => candidate.id === id);
  if (cell) return cell;
  const ids = Array.from(run.cells(), (candidate) => candidate.id);
  if (ids.length === 0) throw new InputError(`${run.dir} holds no finished cell. Complete it with \`run --resume\`.`);
  const more = ids.length > MOST_IDS_LISTED ? ', …' : '';
  throw new InputError(`${run.dir} has no cell "${id}". It has ${ids.slice(0, MOST_IDS_LISTED).join(', ')}${more}.`);
}

interface Evidence {
  readonly record: MatchRecord;
  readonly packets: readonly SimulatedPacket[] | null;
  readonly warning: string | null;
}

const UNLIKE =
  'played again, this match ends in another state than the stored one, so the story may differ from what was measured. ' +
  'The game is not deterministic, or another release of the lab stored the run.';

/** `sim` gives the same match again, this time with every packet followed. */
async function playAgain(plan: MatchPlan, finalHash: string | null): Promise<Evidence> {
  const module = await loadGame(plan.game);
  const packets: SimulatedPacket[] = [];
  const record = simulateMatch(plan, module, (packet) => packets.push(packet));
  const isAlike = measureMatch(plan, record, module.game, 'sim').finalHash === finalHash;
  return { record, packets, warning: isAlike ? null : UNLIKE };
}

function recorded(run: StoredRun, cell: Cell, match: number): Evidence {
  const record = run.record(cell.id, match);
  if (record) return { record, packets: null, warning: null };
  const kept = cell.matches.flatMap((_, index) => (run.record(cell.id, index) ? [index] : []));
  const remedy = kept.length > 0 ? `Try --match ${kept.join(' or ')}.` : `Run it again: ${run.reproduce(cell.id)}`;
  throw new InputError(
    `The run kept no events of match ${match}, and a ${cell.runner} match is never the same twice. ${remedy}`,
  );
}

/** Tells the story of one command of a stored run. Throws `InputError` if there is no such command. */
export async function explain(dir: string, options: ExplainOptions = {}): Promise<Explanation> {
  const run = openRun(dir);
  const cell = chooseCell(run, options.cell);
  if (cell.runner === 'load') throw new InputError(`${dir} is a load run, which keeps no single commands.`);
  const plans = run.plans(cell.id);
  const match = options.match ?? run.detail(cell.id)?.worst?.match ?? 0;
  const plan = plans[match];
  if (!plan) throw new InputError(`There is no match ${match}. This cell's are numbered 0 to ${plans.length - 1}.`);
  const { record, packets, warning } =
    cell.runner === 'sim' ? await playAgain(plan, cell.finalHashes[match]) : recorded(run, cell, match);
  const broken = record.failure && `this match broke off, which may cut the story short: ${record.failure}`;
  const story = storyOf(plan, record, packets, chooseCommand(plan, record, options));
  return { cell: cell.id, label: cellLabel(cell), match, warning: broken ?? warning, ...story };
}
