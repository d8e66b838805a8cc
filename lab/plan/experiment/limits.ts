/** The sizes past which an experiment is refused. Times are in ms. */
export const LIMITS = {
  fileBytes: 2 ** 20,
  cells: 100_000,
  repeats: 10_000,
  segments: 200,
  duration: 3_600_000,
  warmup: 600_000,
  spectators: 64,
  events: 1000,
  scriptLines: 10_000,
  replayBytes: 100 * 2 ** 20,
} as const;
