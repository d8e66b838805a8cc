import { z } from 'zod';
import type { Histogram } from './histogram.ts';

const histogramSchema: z.ZodType<Histogram> = z.object({
  values: z.array(z.number()),
  counts: z.array(z.number()),
  sum: z.number(),
  max: z.number(),
});

/** By the name of a distribution, such as `rollbackDepth`. One that was not measured is absent. */
const histogramsSchema = z.record(z.string(), histogramSchema);
export type Histograms = z.infer<typeof histogramsSchema>;

const counts = z.array(z.number());
const readings = z.array(z.number().nullable());

/** One player's match, with an entry for each second of the measured time; the last may be a shorter one. */
const timelineSchema = z.object({
  /** The link's mean delay, in ms. */
  delayUp: readings,
  delayDown: readings,
  /** The share of packets lost. */
  lossUp: readings,
  lossDown: readings,
  waves: counts,
  rollbacks: counts,
  /** The deepest rewind, in steps. */
  depth: counts,
  /** Timeouts, by when the command was scheduled. */
  cancelled: counts,
  deferred: counts,
  /** The highest, in ms. */
  staleness: readings,
  /** As `cpuMsPerSecond`. */
  cpu: readings,
  /** Of one who came late or left early, in ms from the end of the warm-up. `joinedAt` is its first view of the present. */
  stay: z.object({ from: z.number(), joinedAt: z.number(), to: z.number() }).optional(),
});
export type Timeline = z.infer<typeof timelineSchema>;

/** A screen stayed at `step` until `until`, although later steps were due. Times are ms of match time. */
const standstillSchema = z.object({ until: z.number(), step: z.number(), lastFrame: z.number() });
export type Standstill = z.infer<typeof standstillSchema>;

const momentSchema = z.object({
  /** An index into the cell's `matches`. */
  match: z.number(),
  player: z.number(),
  /** In ms of match time, which is 0 at the start of the warm-up, as in a replay. */
  at: z.number(),
  /** What happened, as a phrase: `a rollback of 14 steps`. */
  what: z.string(),
  /** Orders moments, also across cells: higher is worse. */
  severity: z.number(),
});
export type Moment = z.infer<typeof momentSchema>;

/** What is stored for each cell beside `results.json`. The gate does not need it; the report draws it. */
export const cellDetailSchema = z.object({
  format: z.literal(1),
  id: z.string(),
  /** Pooled over players and repeats. */
  histograms: histogramsSchema,
  /** The match that the timelines show: that of the worst moment. */
  timelineMatch: z.number(),
  /** `standstills` is absent where no frame told of its step, as in release 0.1. */
  players: z.array(
    z.object({
      histograms: histogramsSchema,
      timeline: timelineSchema,
      standstills: z.array(standstillSchema).optional(),
    }),
  ),
  spectators: z.array(z.object({ timeline: timelineSchema })).optional(),
  /** Null if nothing was rolled back, timed out or stale. */
  worst: momentSchema.nullable(),
});
export type CellDetail = z.infer<typeof cellDetailSchema>;
