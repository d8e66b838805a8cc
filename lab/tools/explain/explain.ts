import { greatest } from 'd3-array';
import { matchRules, PROTOCOL_VERSION } from '../../../engine/internal.ts';
import { type Cell, cellLabel } from '../../../reports/index.ts';
import { InputError } from '../../exit.ts';
import { playedMatch } from '../../measure/played-match.ts';
import { loadGame } from '../../plan/games/index.ts';
import type { MatchPlan } from '../../plan/match-plan.ts';
import type { MatchRecord } from '../../runners/runner.ts';
import { type SimulatedPacket, simulateMatch } from '../../runners/sim/index.ts';
import { openRun, type StoredRun } from '../../store/run-folder.ts';
import { type CommandChoice, candidatesInRecord, chooseCommand } from './choose-command.ts';
import { candidatesInReplay, replayStory } from './replay-story.ts';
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
  /** Set if the match broke off, or only its replay could be told. */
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
}

const UNLIKE =
  'this match does not play again as it was stored: another release of the lab stored it, or the game is not ' +
  'deterministic. The story is what its stored replay holds, which has no packets.';

/** `sim` gives the same match again, this time with every packet followed. Null if it gives another. */
async function playAgain(run: StoredRun, cell: Cell, match: number, plan: MatchPlan): Promise<Evidence | null> {
  // Another protocol sends other packets, even where all commands fare the same.
  if (run.protocol(cell.id) !== PROTOCOL_VERSION) return null;
  const module = await loadGame(plan.game);
  const packets: SimulatedPacket[] = [];
  const record = simulateMatch(plan, module, (packet) => packets.push(packet));
  const { measurement, replay } = playedMatch(plan, record, module, 'sim');
  const stored = run.replayBytes(cell.id, match);
  const isAlike =
    measurement.finalHash === cell.finalHashes[match] && (!stored || !replay || Buffer.compare(stored, replay) === 0);
  return isAlike ? { record, packets } : null;
}

async function storedStory(
  run: StoredRun,
  cell: Cell,
  match: number,
  plan: MatchPlan,
  choice: CommandChoice,
): Promise<Story> {
  const replay = run.replay(cell.id, match);
  if (!replay) {
    throw new InputError(
      `Match ${match} does not play again as it was stored, and has no replay. Run it again: ${run.reproduce(cell.id)}`,
    );
  }
  const rules = matchRules((await loadGame(plan.game)).game, replay.settings);
  return replayStory(plan, replay, rules, chooseCommand(plan, candidatesInReplay(replay, rules), choice));
}

function recorded(run: StoredRun, cell: Cell, match: number): Evidence {
  const record = run.record(cell.id, match);
  if (record) return { record, packets: null };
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
  const which = { cell: cell.id, label: cellLabel(cell), match };
  const evidence = cell.runner === 'sim' ? await playAgain(run, cell, match, plan) : recorded(run, cell, match);
  if (!evidence) return { ...which, warning: UNLIKE, ...(await storedStory(run, cell, match, plan, options)) };
  const { record, packets } = evidence;
  const warning = record.failure && `this match broke off, which may cut the story short: ${record.failure}`;
  return {
    ...which,
    warning,
    ...storyOf(plan, record, packets, chooseCommand(plan, candidatesInRecord(record), options)),
  };
}
