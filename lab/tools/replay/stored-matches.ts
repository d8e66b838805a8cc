import { readFileSync, statSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { DecodeError, decodeReplay, type Game, matchRules, type Replay } from '../../../engine/internal.ts';
import { cellLabel } from '../../../reports/index.ts';
import { InputError } from '../../exit.ts';
import { gamePath, loadBareGame } from '../../plan/games/index.ts';
import { readManifest } from '../../store/manifest.ts';
import { RESULTS } from '../../store/results-file.ts';
import { openRun } from '../../store/run-folder.ts';

export interface MatchChoice {
  readonly cell?: string;
  readonly match?: number;
  /** In place of the code that is stored with the run. */
  readonly game?: string;
}

export interface StoredMatch {
  readonly label: string;
  /** The hash of the last state, if a run recorded one. */
  readonly finalHash: string | null;
  /** Null if the match left no replay. Throws `InputError` if it is damaged, or is not of this game. */
  open(): Promise<{ replay: Replay; game: Game } | null>;
}

function fits(game: Game, { settings, fingerprint }: Replay): boolean {
  try {
    return matchRules(game, settings).fingerprint === fingerprint;
  } catch {
    return false;
  }
}

function checked(replay: Replay, game: Game): { replay: Replay; game: Game } {
  if (fits(game, replay)) return { replay, game };
  const why = game.name === replay.game ? 'with other declarations or options' : `not of "${game.name}"`;
  throw new InputError(`The replay is of "${replay.game}", ${why}. Give --game the revision that played it.`);
}

function* matchesOfRun(dir: string, choice: MatchChoice): Generator<StoredMatch> {
  const run = openRun(dir);
  const games = new Map<string, Game>();
  for (const cell of run.cells()) {
    let path = choice.game === undefined ? undefined : gamePath(choice.game, '.');
    for (const match of cell.matches.keys()) {
      if ((choice.cell ?? cell.id) !== cell.id || (choice.match ?? match) !== match) continue;
      yield {
        label: `${cellLabel(cell)}, match ${match}`,
        finalHash: cell.finalHashes[match] ?? null,
        async open() {
          const replay = run.replay(cell.id, match);
          if (!replay) return null;
          path ??= run.plans(cell.id)[match].game;
          games.set(path, games.get(path) ?? (await loadBareGame(path)));
          return checked(replay, games.get(path) as Game);
        },
      };
    }
  }
}

function readReplay(file: string): Replay {
  try {
    return decodeReplay(readFileSync(file));
  } catch (error) {
    if (error instanceof DecodeError) throw new InputError(`${file}: ${error.message}.`);
    throw error;
  }
}

function matchOfFile(file: string, { game }: MatchChoice): StoredMatch {
  const replay = readReplay(file);
  if (game === undefined && replay.game !== 'arena') {
    throw new InputError(`${file} is a match of "${replay.game}". Name that game's module with --game.`);
  }
  const open = async (): ReturnType<StoredMatch['open']> =>
    checked(replay, await loadBareGame(gamePath(game ?? replay.game, '.')));
  return { label: file, finalHash: null, open };
}

/** The matches in a run's folder, or the one in a replay file. Throws `InputError`. */
export function storedMatches(path: string, choice: MatchChoice): Iterable<StoredMatch> {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats) throw new InputError(`There is no ${path}. Name a run's folder or a .replay file.`);
  if (stats.isDirectory() || basename(path) === RESULTS) return matchesOfRun(path, choice);
  const cellDir = dirname(resolve(path));
  const runDir = join(cellDir, '..', '..');
  const match = /^match-(\d+)\.replay$/.exec(basename(path))?.[1];
  if (match === undefined || !readManifest(runDir)) return [matchOfFile(path, choice)];
  return matchesOfRun(runDir, { game: choice.game, cell: basename(cellDir), match: Number(match) });
}
