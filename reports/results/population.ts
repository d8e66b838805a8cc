import { z } from 'zod';

/** A share of matches or of players, with its interval at 95%. */
const shareSchema = z.object({ value: z.number(), low: z.number(), high: z.number(), of: z.number() });
export type Share = z.infer<typeof shareSchema>;

const segmentSchema = z.object({
  /** How the population is divided here: `network`, `device`, `segment`, or a column of its table. */
  by: z.string(),
  name: z.string(),
  /** Of all players, as asked. */
  share: z.number(),
  /** Of the matches with such a player. Null if none was drawn. */
  playableRate: shareSchema.nullable(),
  /** Of the matches without one. */
  playableRateWithout: shareSchema.nullable(),
  /** Of these players, those who met `playable` themselves. */
  playersServed: shareSchema.nullable(),
});
export type SegmentResult = z.infer<typeof segmentSchema>;

const badMatchSchema = z.object({
  /** An index into the cell's `matches`. */
  match: z.number(),
  /** In the order of their seats. `misses` is empty for a player who met `playable`. */
  players: z.array(
    z.object({
      segments: z.array(z.string()),
      misses: z.array(z.object({ expect: z.string(), metric: z.string(), value: z.number().nullable() })),
    }),
  ),
});
export type BadMatch = z.infer<typeof badMatchSchema>;

/** How a cell's matches went for the players who were drawn. Matches that could not be judged are left out. */
export const populationSchema = z.object({
  judged: z.number(),
  unplayable: z.number(),
  segments: z.array(segmentSchema),
  /** The conditions that were broken, and in how many matches, the most frequent first. */
  misses: z.array(z.object({ expect: z.string(), metric: z.string(), matches: z.number() })),
  /**
   * What the unplayable matches have in common. Each segment explains `matches` that those before it leave open, and
   * is unplayable more often than chance allows.
   */
  culprits: z.array(z.object({ by: z.string(), name: z.string(), matches: z.number() })),
  /** The worst first. */
  worst: z.array(badMatchSchema),
});
export type PopulationResult = z.infer<typeof populationSchema>;
