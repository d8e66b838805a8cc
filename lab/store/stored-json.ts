import { readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import type { z } from 'zod';
import { InputError } from '../exit.ts';

/** A reader sees all of the file or none. It is not flushed: a cell that a power cut damages is played again. */
export function writeWhole(path: string, data: string | Uint8Array): void {
  const draft = `${path}.${process.pid}.partial`;
  try {
    // Unlike a single `write`, this throws if the disk takes only a part.
    writeFileSync(draft, data);
    renameSync(draft, path);
  } finally {
    rmSync(draft, { force: true });
  }
}

/** Null if there is no such file. */
export function readIfThere(path: string): Buffer | null {
  try {
    return readFileSync(path);
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    if (code === 'ENOENT' || code === 'ENOTDIR') return null;
    throw new InputError(`${path} cannot be read: ${message}`);
  }
}

/** Null if there is no such file. Throws `InputError` if it is damaged, or from a later release. */
export function readStored<T>(path: string, schema: z.ZodType<T>): T | null {
  const bytes = readIfThere(path);
  if (!bytes) return null;
  const damaged = (cause: string): InputError => new InputError(`${path} is damaged (${cause}). Run it again.`);
  let value: unknown;
  try {
    value = JSON.parse(new TextDecoder().decode(bytes));
  } catch (error) {
    throw damaged((error as Error).message);
  }
  const { data, error } = schema.safeParse(value);
  if (!error) return data;
  const [{ path: where, message }] = error.issues;
  const format = (value as { format?: unknown } | null)?.format;
  if (where[0] === 'format' && format === undefined) {
    throw new InputError(`${path} is not a run's file. If it is an experiment, run it first, or use \`gate --base\`.`);
  }
  if (where[0] === 'format' && typeof format === 'number') {
    throw new InputError(`${path} has format ${format}, which this release cannot read. Upgrade zerolag-lab.`);
  }
  throw damaged(`${where.join('.') || 'the whole'}: ${message}`);
}
