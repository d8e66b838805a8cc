import { cpSync, existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { InputError } from '../exit.ts';
import { Cleanup } from '../host/cleanup.ts';
import { CellFolder } from '../store/cell-folder.ts';
import { claimFolder } from '../store/claim-folder.ts';
import { MANIFEST, type Manifest, readManifest, writeManifest } from '../store/manifest.ts';
import { StorageError } from '../store/storage-error.ts';
import { type Conclusion, conclude } from './conclude.ts';
import type { Shard } from './selection.ts';

interface Part extends Shard {
  readonly dir: string;
  readonly manifest: Manifest;
}

function readPart(dir: string): Part {
  const manifest = readManifest(dir);
  if (!manifest)
    throw new InputError(`${dir} holds no shard: there is no ${MANIFEST} in it. Name each shard's folder.`);
  const { shard } = manifest.header;
  if (!shard) throw new InputError(`${dir} is not a shard. Merge only folders of \`zerolag run --shard I/N\`.`);
  return { dir, manifest, ...shard };
}

function difference(one: Part, other: Part): string | null {
  const sentences = ({ manifest }: Part): unknown => manifest.thresholds.map(({ expect, where }) => [expect, where]);
  if (one.manifest.header.version !== other.manifest.header.version) return 'were made by different releases';
  if (one.manifest.fingerprint !== other.manifest.fingerprint) return 'differ in their settings, game or recordings';
  if (!isDeepStrictEqual(sentences(one), sentences(other))) return 'have different thresholds';
  return one.count === other.count ? null : `are from splits into ${one.count} and ${other.count}`;
}

/** The shards in order. Throws `InputError` unless they are all the parts of one run, each once and each complete. */
function checkParts(parts: readonly Part[]): Part[] {
  const [first] = parts;
  const byIndex = new Map<number, Part>();
  for (const part of parts) {
    const why = difference(first, part);
    if (why) throw new InputError(`${first.dir} and ${part.dir} ${why}. Run every shard with one command and file.`);
    const twin = byIndex.get(part.index);
    if (twin)
      throw new InputError(
        `Shard ${part.index}/${part.count} is repeated, in ${twin.dir} and ${part.dir}. Leave one out.`,
      );
    byIndex.set(part.index, part);
  }
  if (parts.length < first.count) {
    let index = 1;
    while (byIndex.has(index)) index++;
    const more = first.count - parts.length - 1;
    throw new InputError(
      `Shard ${index}/${first.count} is missing${more ? `, and ${more} more` : ''}. Run it and name its folder too.`,
    );
  }
  for (const { dir, manifest } of parts) {
    const lacking = manifest.cells.filter((id) => new CellFolder(dir, id).cell() === null).length;
    if (lacking > 0) {
      throw new InputError(
        `${dir} is missing ${lacking} of its ${manifest.cells.length} cells. Complete it with --resume.`,
      );
    }
  }
  return parts.toSorted((one, other) => one.index - other.index);
}

function joined(parts: readonly Part[]): Manifest {
  const manifests = parts.map(({ manifest }) => manifest);
  const [first] = manifests;
  const cells = first.cells.flatMap((_, turn) => manifests.flatMap((manifest) => manifest.cells[turn] ?? []));
  const headers = manifests.map(({ header }) => header);
  const processors = new Set(headers.map(({ host }) => host.cpu));
  const mixed = processors.size > 1 && first.header.runner !== 'sim';
  return {
    ...first,
    header: {
      ...first.header,
      shard: null,
      plannedCells: cells.length,
      warnings: [
        ...first.header.warnings,
        ...(mixed ? [`The shards ran on different CPUs: ${[...processors].join('; ')}.`] : []),
      ],
      timing: {
        started: headers.map(({ timing }) => timing.started).sort()[0],
        elapsed: headers.reduce((sum, { timing }) => sum + timing.elapsed, 0),
      },
    },
    thresholds: first.thresholds.map((threshold) => ({ ...threshold, applies: true })),
    cells,
  };
}

/** Joins the shards of a run into what one whole run would have stored. A cell is never split, so no figure changes. */
export async function mergeShards(dirs: readonly string[], out: string, overwrite = false): Promise<Conclusion> {
  const parts = checkParts(dirs.map(readPart));
  if (parts.some(({ dir }) => resolve(dir) === resolve(out))) {
    throw new InputError(`--out ${out} is one of the shards. Name a new folder.`);
  }
  const manifest = joined(parts);
  return Cleanup.after((cleanup) => {
    claimFolder(out, overwrite, cleanup);
    return StorageError.around(out, async () => {
      writeManifest(out, manifest);
      for (const name of ['inputs', 'cells']) {
        const sources = parts.map(({ dir }) => join(dir, name)).filter((path) => existsSync(path));
        for (const source of sources) cpSync(source, join(out, name), { recursive: true });
      }
      return conclude(out, manifest);
    });
  });
}
