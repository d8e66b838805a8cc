import { join } from 'node:path';
import { z } from 'zod';
import { resultsSchema } from '../../reports/index.ts';
import { readStored, writeWhole } from './stored-json.ts';

export const MANIFEST = 'run.json';

const manifestSchema = z.object({
  format: z.literal(1),
  /** Of the whole experiment, the same in each of its shards. */
  fingerprint: z.string(),
  header: resultsSchema.omit({ cells: true, thresholds: true }),
  /** `applies` is false for one whose cells are all outside this shard or selection. */
  thresholds: z.array(z.object({ expect: z.string(), where: z.record(z.string(), z.json()), applies: z.boolean() })),
  /** The ids of the cells to be run, in the matrix's order. Each names a folder. */
  cells: z
    .array(z.string().regex(/^[\w][\w.-]*$/))
    .refine((ids) => new Set(ids).size === ids.length, 'a cell is there twice'),
});

/** What a run set out to do. It is written before the first cell, so that a run that was killed can still be read. */
export type Manifest = z.infer<typeof manifestSchema>;

export function readManifest(dir: string): Manifest | null {
  return readStored(join(dir, MANIFEST), manifestSchema);
}

export function writeManifest(dir: string, manifest: Manifest): void {
  writeWhole(join(dir, MANIFEST), `${JSON.stringify(manifest)}\n`);
}
