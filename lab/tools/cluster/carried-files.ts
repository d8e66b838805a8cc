import { readFileSync } from 'node:fs';
import { dirname, isAbsolute, relative, resolve, sep } from 'node:path';
import { InputError } from '../../exit.ts';
import { expandDevice } from '../../plan/devices/index.ts';
import type { Experiment } from '../../plan/experiment/experiment.ts';
import type { PlannedCell } from '../../plan/experiment/planned-cell.ts';
import { isTree } from '../../plan/experiment/source.ts';

/** An experiment's files, under a folder that holds them all. Paths have forward slashes. */
export interface CarriedFiles {
  readonly files: ReadonlyMap<string, Buffer>;
  readonly experiment: string;
  readonly baseDir: string;
}

/** What a ConfigMap holds. */
const MOST_BYTES = 2 ** 20;
const REMEDY = "Build the experiment's folder into the image, and name its place there with --files-at.";

/** As written. */
function dataFilesOf(cell: PlannedCell): string[] {
  const { written } = cell;
  const players = [written, ...(Array.isArray(written.players) ? written.players : [])];
  const equipped = [...players, ...(cell.asked().drawn?.population.examples ?? [])];
  const traces = [...equipped, ...written.events].flatMap((owner) => {
    const trace = isTree(owner?.network) ? owner.network.trace : undefined;
    return isTree(trace) ? Object.values(trace) : [trace];
  });
  const devices = equipped.map((owner) => owner?.device && expandDevice(owner.device).file);
  const replays = players.map((player) => isTree(player?.script) && player.script.replay);
  return [written.population, ...traces, ...devices, ...replays].filter((path) => typeof path === 'string');
}

function folderOfAll(folders: readonly string[]): string {
  let root = folders[0];
  while (folders.some((folder) => relative(root, folder).split(sep)[0] === '..')) root = dirname(root);
  return root;
}

/** A game travels as its bundle, under its module's name, so that what it imports comes with it. */
export async function carriedFiles(file: string, experiment: Experiment): Promise<CarriedFiles> {
  const contents = new Map<string, Buffer>([[resolve(file), readFileSync(file)]]);
  const carry = (written: string, read: (path: string) => Buffer): void => {
    if (isAbsolute(written))
      throw new InputError(`${file}: A pod will not have ${written}. Write it relative to the file.`);
    const path = resolve(experiment.baseDir, written);
    if (!contents.has(path)) contents.set(path, read(path));
  };
  for (const [name, { path, bundle }] of experiment.games) {
    const isBuiltIn = path !== resolve(experiment.baseDir, name);
    if (!isBuiltIn) carry(name, () => Buffer.from(bundle));
  }
  for (const { index } of experiment.cells) {
    const cell = await experiment.cell(index);
    if (cell.foreign)
      throw new InputError(`${file}: The lab cannot tell which files the game's server needs. ${REMEDY}`);
    for (const written of dataFilesOf(cell)) carry(written, (path) => readFileSync(path));
  }
  const bytes = [...contents.values()].reduce((sum, { length }) => sum + length, 0);
  if (bytes > MOST_BYTES) {
    throw new InputError(
      `${file} and its files take ${(bytes / 2 ** 20).toFixed(1)} MiB, and a ConfigMap holds 1. ${REMEDY}`,
    );
  }
  const root = folderOfAll([experiment.baseDir, ...[...contents.keys()].map((path) => dirname(path))]);
  const inside = (path: string): string => relative(root, path).replaceAll(sep, '/');
  return {
    files: new Map([...contents].map(([path, content]) => [inside(path), content])),
    experiment: inside(resolve(file)),
    baseDir: inside(experiment.baseDir),
  };
}
