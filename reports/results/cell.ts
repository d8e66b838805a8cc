import { z } from 'zod';
import { withPlayedShare } from './older-cell.ts';
import { populationSchema } from './population.ts';

const sentences = z.array(z.string());
const measured = z.number().nullable();

const runnerSchema = z.enum(['sim', 'browser', 'docker', 'load']);

/** By the names that `figureNamed` knows. What was not measured is null. */
const metricsSchema = z.record(z.string(), measured);
export type Metrics = z.infer<typeof metricsSchema>;

/** At 95%, for some of the names in `metrics`. A run stored without them has none. */
const intervalsSchema = z.record(z.string(), z.tuple([z.number(), z.number()])).default({});
export type Intervals = z.infer<typeof intervalsSchema>;
export type Interval = [low: number, high: number];

/** A cell's value on each axis, as the experiment file wrote it. */
export const paramsSchema = z.record(z.string(), z.json());
export type Params = z.infer<typeof paramsSchema>;

/** What was asked of a cell. The texts are for people, and name a file without its folder. */
const conditionsSchema = z.object({
  /**
   * A hash of each player's network, device and script and of the events, with recordings by their content. The gate
   * pairs on it, so it leaves out seeds, repeats, the runner, the transport, the game and the engine's settings.
   */
  fingerprint: z.string(),
  /** In ms. */
  duration: z.number(),
  warmup: z.number(),
  players: z.array(
    z.object({
      network: z.string(),
      device: z.string(),
      script: z.string(),
      /** From the end of the warm-up. Absent for a player who is there from the start, or to the end. */
      joinAt: z.number().optional(),
      leaveAt: z.number().optional(),
    }),
  ),
  /** Absent if there were none. */
  spectators: z.array(z.object({ network: z.string(), device: z.string() })).optional(),
  events: sentences,
  /** Absent unless `players` took the seats in turn. */
  rotateSeats: z.literal(true).optional(),
  /** Absent unless each match drew its players. */
  population: z.string().optional(),
});
export type Conditions = z.infer<typeof conditionsSchema>;

/** What is under test. */
const settingsSchema = z.object({
  /** The game's name, not its path. */
  game: z.string(),
  gameOptions: z.record(z.string(), z.json()),
  transport: z.string(),
  /** Times are in ms. */
  engine: z.record(z.string(), z.union([z.number(), z.string(), z.boolean()])),
});
export type CellSettings = z.infer<typeof settingsSchema>;

/** One direction of a link over all repeats, beside what its settings imply for the packets that were sent. */
const directionSchema = z.object({
  sent: z.number(),
  loss: measured,
  expectedLoss: measured,
  overflow: measured,
  /** In ms: the mean over repeats of a match's median, or of its mean. */
  delayP50: measured,
  expectedDelayP50: measured,
  delayMean: measured,
});
export type DirectionResult = z.infer<typeof directionSchema>;

/** A real device in a player's place. Times are in ms. */
const guestSchema = z.object({
  userAgent: z.string(),
  score: z.number(),
  /** `cpuMsPerSecond` on the device, and in the same matches with a page that is throttled to its score. */
  measuredCpu: measured,
  emulatedCpu: measured,
  /** Of its own network, which its link comes on top of. */
  roundTrip: z.number(),
  /** The most by which its times can differ from the host's. */
  clockError: z.number(),
  timerGrain: z.number(),
});
export type GuestResult = z.infer<typeof guestSchema>;

const playerSchema = z.object({
  metrics: metricsSchema,
  intervals: intervalsSchema,
  link: z.object({ backEnd: z.string(), up: directionSchema, down: directionSchema }).nullable().default(null),
  /** Absent unless the player was a guest. */
  guest: guestSchema.optional(),
});
export type PlayerResult = z.infer<typeof playerSchema>;

/** A comparison as it was written, such as `cancelRate < 1%`, and as it was read. */
const conditionSchema = z.object({
  expect: z.string(),
  metric: z.string(),
  operator: z.enum(['<', '<=', '>', '>=', '==', '!=']),
  limit: z.number(),
});
export type Condition = z.infer<typeof conditionSchema>;

const statusSchema = z.enum(['ok', 'desync', 'invalid', 'failed']);
export type Status = z.infer<typeof statusSchema>;

const matchSchema = z.object({
  seed: z.number(),
  status: statusSchema.default('ok'),
  metrics: metricsSchema,
  /** For each of the cell's players: 1, 0, or a half for a draw. Absent without a `score`. */
  wins: z.array(z.number()).optional(),
  /** For each of the cell's players: the segments that the population drew. Absent without one. */
  drawn: z.array(z.array(z.string())).optional(),
});
export type MatchResult = z.infer<typeof matchSchema>;

const desyncSchema = z.object({
  /** An index into `matches`. */
  match: z.number(),
  /** Null if the clients disagree and none could be told from a replay of the relay's log. */
  player: measured,
  /** The first step known to differ. */
  step: z.number(),
  /** `expected` is the value in a linear replay of the relay's log; `actual` is the player's. */
  fields: z.array(z.object({ path: z.string(), expected: z.string(), actual: z.string() })),
});
export type Desync = z.infer<typeof desyncSchema>;

/** In `sim`, a cell is the same on any host: it holds no path and nothing that the host's clock measured. */
const writtenCellSchema = z.object({
  /** Unique in a run, also in one with two runners. */
  id: z.string(),
  params: paramsSchema,
  runner: runnerSchema,
  status: statusSchema,
  /** Why the status is not `ok`. */
  reasons: sentences,
  /** What a reader should know although the cell is valid. */
  warnings: sentences.default([]),
  /** What this runner models or only approximates. */
  modelled: sentences.default([]),
  conditions: conditionsSchema,
  settings: settingsSchema,
  /** What each player needs for a match to be playable. Null for the defaults. */
  playable: z.array(conditionSchema).nullable().default(null),
  /** One for each repeat; null where the match did not reach its end. */
  finalHashes: z.array(z.string().nullable()),
  desync: desyncSchema.nullable().default(null),
  metrics: metricsSchema,
  intervals: intervalsSchema,
  players: z.array(playerSchema),
  /** Absent if there were none. Of their figures, only `joinTime` counts for the cell. */
  spectators: z.array(playerSchema).optional(),
  matches: z.array(matchSchema),
  /** Absent unless each match drew its players. */
  population: populationSchema.optional(),
});
export type Cell = z.infer<typeof writtenCellSchema>;

export const cellSchema = writtenCellSchema.transform(withPlayedShare);
