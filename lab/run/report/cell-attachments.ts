import { readFileSync } from 'node:fs';
import { attachment, type Cell, closeUpOf, type Overview } from '../../../reports/index.ts';
import { InputError } from '../../exit.ts';
import type { StoredRun } from '../../store/run-folder.ts';
import type { Baseline } from './baseline.ts';

/** Detail goes to the worst cells first, until a count or the bytes run out. Any other cell can be run again. */
const MOST_CLOSE_UPS = 200;
const MOST_REPLAYS = 48;
const CLOSE_UP_BYTES = 2_500_000;
const REPLAY_BYTES = 4_500_000;

class Budget {
  readonly taken: string[] = [];

  constructor(private bytes: number) {}

  /** Takes all of the elements or none. */
  take(elements: readonly string[]): boolean {
    const size = elements.reduce((sum, element) => sum + element.length, 0);
    if (size > this.bytes) return false;
    this.bytes -= size;
    this.taken.push(...elements);
    return true;
  }
}

/** The report is still wanted when a cell's own files are lost or damaged: the page then says what it lacks. */
function ifReadable<T>(read: () => T): T | null {
  try {
    return read();
  } catch (error) {
    if (error instanceof InputError || (error as NodeJS.ErrnoException).code === 'ENOENT') return null;
    throw error;
  }
}

function worstCells(run: StoredRun, { ranking, rows }: Overview): { row: number; cell: Cell }[] {
  const worst = ranking.slice(0, MOST_CLOSE_UPS);
  const wanted = new Set(worst.map((row) => rows[row].id));
  const cells = new Map<string, Cell>();
  for (const cell of run.cells()) if (wanted.has(cell.id)) cells.set(cell.id, cell);
  return worst.flatMap((row) => [cells.get(rows[row].id) ?? []].flat().map((cell) => ({ row, cell })));
}

/** Replays, each with the code of its game as it was played. Cells that share the code share one copy. */
class Replays {
  readonly budget = new Budget(REPLAY_BYTES);
  private readonly games: string[] = [];
  private tried = 0;

  constructor(private readonly run: StoredRun) {}

  /** The number of the game's attachment, or null if the replay is left out. */
  attach(row: number, id: string, match: number): number | null {
    const bytes = this.tried < MOST_REPLAYS && this.run.replayBytes(id, match);
    if (!bytes) return null;
    this.tried++;
    const path = this.run.plans(id)[match].game;
    const known = this.games.indexOf(path);
    const game = known < 0 ? this.games.length : known;
    const code = known < 0 ? [attachment(`game-${game}`, readFileSync(path))] : [];
    if (!this.budget.take([attachment(`replay-${row}`, bytes), ...code])) return null;
    this.games[game] = path;
    return game;
  }
}

export function cellAttachments(run: StoredRun, overview: Overview, baseline: Baseline | null): string[] {
  const closeUps = new Budget(CLOSE_UP_BYTES);
  const replays = new Replays(run);
  for (const { row, cell } of worstCells(run, overview)) {
    const twin = ifReadable(() => baseline?.twinOf(cell.id));
    const detail = ifReadable(() => run.detail(cell.id));
    const closeUp = closeUpOf({ cell, detail }, twin?.stored ?? null, twin?.changes ?? []);
    const game = ifReadable(() => replays.attach(row, cell.id, closeUp.match));
    if (!closeUps.take([attachment(`close-up-${row}`, JSON.stringify({ ...closeUp, game }))])) break;
  }
  return [...closeUps.taken, ...replays.budget.taken];
}
