import { existsSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { deserialize, serialize } from 'node:v8';
import { gunzipSync, gzipSync } from 'node:zlib';
import { PROTOCOL_VERSION } from '../../engine/internal.ts';
import type { Recording } from '../../netem/index.ts';
import { type Cell, type CellDetail, cellDetailSchema, cellSchema } from '../../reports/index.ts';
import { InputError } from '../exit.ts';
import type { PlayedMatch } from '../measure/played-match.ts';
import type { LoadedGame } from '../plan/experiment/inputs.ts';
import type { MatchPlan, Plan } from '../plan/match-plan.ts';
import type { MatchRecord } from '../runners/runner.ts';
import { readIfThere, readStored, writeWhole } from './stored-json.ts';

/** Where one cell is stored. What cells share, the game's code and recordings, is stored once in the run's `inputs/`. */
export class CellFolder {
  readonly path: string;

  constructor(
    private readonly runDir: string,
    id: string,
  ) {
    this.path = join(runDir, 'cells', id);
  }

  /** Clears what an earlier attempt left, and stores what is about to be played, unless it is on another netcode. */
  begin(plans: readonly Plan[], game: LoadedGame | null): void {
    rmSync(this.file('cell.json'), { force: true });
    rmSync(this.path, { recursive: true, force: true });
    mkdirSync(this.path, { recursive: true });
    if (!game) return;
    const code = this.share(`game-${game.digest}.mjs`, () => game.bundle);
    const stored = { format: 1, protocol: PROTOCOL_VERSION, plans: plans.map((plan) => ({ ...plan, game: code })) };
    const text = JSON.stringify(stored, (key, value) => (isRecording(key, value) ? this.shareRecording(value) : value));
    writeFileSync(this.file('plans.json.gz'), gzipSync(text));
  }

  addMatch(match: number, { replay, record }: PlayedMatch): void {
    if (replay) writeFileSync(this.file(`match-${match}.replay`), replay);
    if (!record) return;
    const players = record.players.map(({ profile, ...rest }, player) => {
      if (profile) writeFileSync(this.file(`match-${match}-player-${player}.cpuprofile`), profile);
      return rest;
    });
    writeFileSync(
      this.file(`match-${match}.record`),
      gzipSync(serialize({ format: 1, record: { ...record, players } })),
    );
  }

  /** `cell.json` comes last and at once: a cell that has it is complete. */
  finish(cell: Cell, detail: CellDetail): void {
    writeFileSync(this.file('detail.json'), JSON.stringify(detail));
    writeWhole(this.file('cell.json'), JSON.stringify(cell));
  }

  /** Null unless it is complete and undamaged. */
  cell(): Cell | null {
    try {
      return readStored(this.file('cell.json'), cellSchema);
    } catch (error) {
      if (error instanceof InputError) return null;
      throw error;
    }
  }

  detail(): CellDetail | null {
    return readStored(this.file('detail.json'), cellDetailSchema);
  }

  replayBytes(match: number): Uint8Array | null {
    return readIfThere(this.file(`match-${match}.replay`));
  }

  record(match: number): MatchRecord | null {
    return unpack(this.file(`match-${match}.record`), (bytes) => deserialize(bytes).record);
  }

  plans(): MatchPlan[] | null {
    const recordings = new Map<string, Recording>();
    const revive = (key: string, value: unknown): unknown => {
      if (key !== 'recording' || typeof value !== 'string' || !value.startsWith('recording-')) return value;
      const recording = recordings.get(value) ?? unpack<Recording>(this.input(value), deserialize);
      if (!recording) throw new Error(`${this.input(value)} is missing`);
      recordings.set(value, recording);
      return recording;
    };
    return unpack(this.file('plans.json.gz'), (bytes) => {
      const { plans } = JSON.parse(bytes.toString(), revive) as { plans: MatchPlan[] };
      // Only a game on ZeroLag has its plans stored, and those of release 0.1 do not say so.
      return plans.map((plan) => ({ ...plan, kind: 'zerolag', game: this.input(plan.game) }));
    });
  }

  /** The version of the engine's protocol that the plans were played with. Release 0.1 does not say. */
  protocol(): number {
    return unpack(this.file('plans.json.gz'), (bytes) => JSON.parse(bytes.toString()).protocol) ?? 1;
  }

  private shareRecording(recording: Recording): string {
    return this.share(`recording-${recording.digest}.bin`, () => gzipSync(serialize(recording)));
  }

  private share(name: string, content: () => string | Uint8Array): string {
    if (!existsSync(this.input(name))) {
      mkdirSync(this.input(''), { recursive: true });
      writeWhole(this.input(name), content());
    }
    return name;
  }

  private input(name: string): string {
    return resolve(this.runDir, 'inputs', name);
  }

  private file(name: string): string {
    return join(this.path, name);
  }
}

function isRecording(key: string, value: unknown): value is Recording {
  return key === 'recording' && typeof value === 'object' && value !== null && 'digest' in value;
}

function unpack<T>(path: string, read: (bytes: Buffer) => T): T | null {
  const bytes = readIfThere(path);
  try {
    return bytes && read(gunzipSync(bytes));
  } catch (error) {
    throw new InputError(`${path} is damaged (${(error as Error).message}). Run the cell again.`);
  }
}
