import { z } from 'zod';
import { cellSchema, paramsSchema } from './cell.ts';

export const RESULTS_FORMAT = 1;

const thresholdOutcomeSchema = z.object({
  /** As written: `rollbackDepth.p99 <= 3`. */
  expect: z.string(),
  /** Empty for every cell. */
  where: paramsSchema,
  /** The figure that `expect` names. */
  metric: z.string(),
  /** `noData`: it matched no cell, or a cell had no valid figure, and no other cell failed it. */
  outcome: z.enum(['passed', 'failed', 'noData']),
  /** How many cells it applied to. */
  matched: z.number(),
  /** The cells that did not pass, by id. A null value is a cell with no valid figure. */
  misses: z.array(z.object({ cell: z.string(), value: z.number().nullable() })),
  /** Says that it held on too few samples to show that it would hold again. */
  warning: z.string().nullable().default(null),
});
export type ThresholdOutcome = z.infer<typeof thresholdOutcomeSchema>;

const hostSchema = z.object({
  platform: z.string(),
  cpu: z.string(),
  cores: z.number(),
  node: z.string(),
  browser: z.string().nullable().default(null),
});
export type Host = z.infer<typeof hostSchema>;

/** `results.json`. Whatever depends on the host, its paths or its clock stays outside `cells`. */
export const resultsSchema = z.object({
  format: z.literal(RESULTS_FORMAT),
  kind: z.enum(['matches', 'load']).default('matches'),
  /** As `--runner` gave it: `sim`, or `sim,browser`. Each cell names its own. */
  runner: z.string(),
  name: z.string(),
  /** The name of a built-in game, or a module's path as the experiment gave it. */
  game: z.string(),
  /** As `--label` gave it, such as the name of a release. */
  label: z.string().nullable().default(null),
  /** The git commit of the experiment's folder. */
  commit: z.string().nullable().default(null),
  /** A hash of the game's code as it was bundled. Null for a game on other netcode. */
  code: z.string().nullable().default(null),
  /** The lab's version. */
  version: z.string(),
  /** The arguments of `zerolag` that made this run, without `--out`, `--cell`, `--shard` and `--resume`. */
  command: z.array(z.string()),
  /** Counted from 1. */
  shard: z.object({ index: z.number(), count: z.number() }).nullable().default(null),
  /** How many cells this run was to hold. With fewer in `cells` it was cut short. */
  plannedCells: z.number(),
  /** The matrix's axes, the last varying fastest. */
  axes: z.array(z.string()),
  warnings: z.array(z.string()).default([]),
  thresholds: z.array(thresholdOutcomeSchema).default([]),
  host: hostSchema,
  /** `started` is an ISO date; `elapsed` is in ms. */
  timing: z.object({ started: z.string(), elapsed: z.number() }),
  cells: z.array(cellSchema).superRefine((cells, context) => {
    // A copy would stand in for a cell that is missing, and could hide its failure.
    const seen = new Set<string>();
    for (const { id, runner, params } of cells) {
      const names = [id, JSON.stringify([runner, params])];
      if (names.some((name) => seen.has(name))) context.addIssue(`the cell ${id} is there twice`);
      for (const name of names) seen.add(name);
    }
  }),
});
export type Results = z.infer<typeof resultsSchema>;
