import { existsSync, statSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { decodeReplay, type Replay } from '../../engine/internal.ts';
import { type Cell, type CellDetail, type Results, reproduceCommand, resultsSchema } from '../../reports/index.ts';
import { InputError } from '../exit.ts';
import { judgeThresholds } from '../measure/thresholds.ts';
import type { MatchPlan } from '../plan/match-plan.ts';
import type { MatchRecord } from '../runners/runner.ts';
import { CellFolder } from './cell-folder.ts';
import { type Manifest, readManifest } from './manifest.ts';
import { type Header, RESULTS } from './results-file.ts';
import { readStored } from './stored-json.ts';

/** A larger `results.json` is not parsed in one piece: its cells are read one at a time from their own folders. */
const MOST_PARSED_BYTES = 4 * 2 ** 20;

/** The finished cells of a run, in the matrix's order. */
export function* storedCells(dir: string, { cells }: Manifest): Generator<Cell> {
  for (const id of cells) {
    const cell = new CellFolder(dir, id).cell();
    if (cell) yield cell;
  }
}

/** Whether its game is on another netcode: only ZeroLag has settings of its engine. */
export function isForeign({ runner, settings }: Cell): boolean {
  return runner !== 'load' && Object.keys(settings.engine).length === 0;
}

export function headerOf(manifest: Manifest, cells: Iterable<Cell>): Header {
  const thresholds = manifest.thresholds.filter(({ applies }) => applies);
  return { ...manifest.header, thresholds: judgeThresholds(thresholds, cells) };
}

/** A run's folder: a finished run, one that was killed, or one with nothing but `results.json`. */
export class StoredRun {
  private judged: Header | undefined;

  constructor(
    readonly dir: string,
    private readonly source: { results: Results } | { manifest: Manifest },
  ) {}

  /** `results.json` without its cells. */
  header(): Header {
    if ('results' in this.source) {
      const { cells, ...header } = this.source.results;
      return header;
    }
    this.judged ??= headerOf(this.source.manifest, this.cells());
    return this.judged;
  }

  /** Of a large run, only one is in memory at a time. */
  *cells(): Generator<Cell> {
    yield* 'results' in this.source ? this.source.results.cells : storedCells(this.dir, this.source.manifest);
  }

  results(): Results {
    return { ...this.header(), cells: [...this.cells()] };
  }

  detail(id: string): CellDetail | null {
    return this.folder(id).detail();
  }

  replayBytes(id: string, match: number): Uint8Array | null {
    return this.folder(id).replayBytes(match);
  }

  replay(id: string, match: number): Replay | null {
    const bytes = this.replayBytes(id, match);
    try {
      return bytes && decodeReplay(bytes);
    } catch (error) {
      throw new InputError(
        `The replay in ${this.folder(id).path} is damaged (${(error as Error).message}). Run the cell again.`,
      );
    }
  }

  /** Kept for `browser` and `docker`, whose matches cannot be played again. */
  record(id: string, match: number): MatchRecord | null {
    return this.folder(id).record(match);
  }

  /** One for each repeat, as played. Their `game` is the copy of the game's code that is stored with the run. */
  plans(id: string): MatchPlan[] {
    const plans = this.folder(id).plans();
    if (plans && !existsSync(plans[0].game)) {
      throw new InputError(`The run's copy of its game, ${plans[0].game}, is missing. Put its inputs/ folder back.`);
    }
    if (plans) return plans;
    const cell = this.folder(id).cell();
    if (cell && isForeign(cell)) {
      throw new InputError(
        `${this.dir} is of a game on another netcode, whose matches the lab cannot replay or explain. Its report has all that was measured.`,
      );
    }
    throw new InputError(
      `${this.dir} holds no matches of a cell "${id}". They are in a run's cells/ folder, not in ${RESULTS}.`,
    );
  }

  protocol(id: string): number {
    return this.folder(id).protocol();
  }

  /** The shell command that runs one cell again. */
  reproduce(id: string): string {
    return reproduceCommand('results' in this.source ? this.source.results : this.source.manifest.header, { id });
  }

  private folder(id: string): CellFolder {
    return new CellFolder(this.dir, basename(id));
  }
}

/** Takes a run's folder, or the `results.json` in it. Throws `InputError`. */
export function openRun(path: string): StoredRun {
  const dir = basename(path) === RESULTS ? dirname(path) : path;
  const manifest = readManifest(dir);
  const file = join(dir, RESULTS);
  const isLarge = manifest !== null && (statSync(file, { throwIfNoEntry: false })?.size ?? 0) > MOST_PARSED_BYTES;
  const hasFolders = manifest !== null && statSync(join(dir, 'cells'), { throwIfNoEntry: false }) !== undefined;
  const results = isLarge && hasFolders ? null : readStored(file, resultsSchema);
  if (results) return new StoredRun(dir, { results });
  if (manifest) return new StoredRun(dir, { manifest });
  throw new InputError(`${dir} holds no run: there is no ${RESULTS} in it. Name a folder that \`zerolag run\` wrote.`);
}
