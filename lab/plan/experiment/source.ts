import { readFileSync, statSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import { type Document, isAlias, isMap, isNode, isScalar, isSeq, LineCounter, parseDocument, visit } from 'yaml';
import { InputError } from '../../exit.ts';
import { LIMITS } from './limits.ts';
import type { Path } from './problem.ts';

export type Tree = Record<string, unknown>;

/** An experiment as it was written, before any check. */
export interface Source {
  readonly tree: Tree;
  /** Where its relative paths start. */
  readonly baseDir: string;
  /** `FILE:LINE` of a setting, or of the nearest one above it that was written. */
  placeOf(path: Path): string;
}

export function isTree(value: unknown): value is Tree {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

export function sourceOfObject(settings: object, baseDir: string): Source {
  return { tree: JSON.parse(JSON.stringify(settings)), baseDir: resolve(baseDir), placeOf: () => 'experiment' };
}

/** Reads YAML, and so JSON. */
export function readSource(file: string, baseDir: string = dirname(file)): Source {
  const lineCounter = new LineCounter();
  const document = parseDocument(readText(file), { lineCounter, merge: true, prettyErrors: false, logLevel: 'error' });
  const placeAt = (offset: number): string => `${file}:${Math.max(1, lineCounter.linePos(offset).line)}`;
  const [error] = document.errors;
  if (error) {
    const cause = error.code === 'MULTIPLE_DOCS' ? 'A file holds one experiment' : error.message;
    throw new InputError(`${placeAt(error.pos[0])}: ${cause}. Correct the YAML or JSON there.`);
  }
  const tree = contentsOf(document, placeAt);
  if (tree === null) {
    throw new InputError(
      `${file}:1: The file is empty. Write settings such as "duration: 20s", or {} for every default.`,
    );
  }
  if (!isTree(tree)) {
    throw new InputError(`${file}:1: An experiment is a map of settings. Write lines such as "duration: 20s".`);
  }
  return { tree, baseDir: resolve(baseDir), placeOf: (path) => placeAt(offsetOf(document, path)) };
}

function readText(file: string): string {
  try {
    const stats = statSync(file);
    if (stats.isDirectory()) throw new InputError(`${file} is a folder. Name the experiment's YAML or JSON file.`);
    if (stats.size > LIMITS.fileBytes) {
      throw new InputError(`${file} is over 1 MiB, the most for an experiment. Move long scripts into a bot.`);
    }
    return legacyHookDecode(readFileSync(file), 'utf-8').replace(/\r\n?/g, '\n');
  } catch (error) {
    if (error instanceof InputError) throw error;
    const { code, message } = error as NodeJS.ErrnoException;
    if (code === 'ENOENT') throw new InputError(`${file} does not exist. Check the path, or run \`zerolag init\`.`);
    throw new InputError(`${file} cannot be read: ${message}`);
  }
}

function contentsOf(document: Document, placeAt: (offset: number) => string): unknown {
  visit(document, {
    Alias(_key, alias, parents): void {
      const anchored = alias.resolve(document);
      if (anchored && !parents.includes(anchored)) return;
      const cause = anchored ? 'stands inside its own anchor' : 'has no anchor before it';
      throw new InputError(`${placeAt(alias.range?.[0] ?? 0)}: *${alias.source} ${cause}. Write the value out.`);
    },
  });
  try {
    return document.toJS();
  } catch (error) {
    throw new InputError(`${placeAt(0)}: ${(error as Error).message}. Write the values out.`);
  }
}

function offsetOf(document: Document, path: Path): number {
  let node: unknown = document.contents;
  let offset = 0;
  for (const key of path) {
    if (isAlias(node)) node = node.resolve(document);
    let marker: unknown;
    if (isMap(node)) {
      const pair = node.items.find((item) => isScalar(item.key) && String(item.key.value) === String(key));
      [marker, node] = [pair?.key, pair?.value];
    } else if (isSeq(node)) {
      node = node.items[Number(key)];
      marker = node;
    }
    if (!isNode(marker)) break;
    offset = marker.range?.[0] ?? offset;
  }
  return offset;
}
