/** What one direction of a link did to the packets sent in the measured time, beside what its settings imply. */
export interface DirectionAchieved {
  sent: number;
  /** By the loss model, an outage or a recording. On a stream: segments that had to be sent again. */
  lost: number;
  /** Dropped by a full queue. */
  overflow: number;
  /** The mean and variance of `lost` that the settings imply for these very packets. */
  expectedLost: number;
  expectedLostVariance: number;
  /** The part of `expectedLost` that is left to no chance: packets sent into an outage, a lost probe or 100% loss. */
  certainlyLost?: number;
  /** In ms; null if no packet got through. Where the back end is real, `achieved` is read from a clock. */
  delay: {
    expectedP50: number;
    achievedP50: number;
    achievedMean: number;
    /** Where the kernel draws its own jitter: the standard deviation that chance alone gives the median. */
    expectedP50Deviation?: number;
  } | null;
  /** How long after their time packets left, in ms. Null where the back end cannot know. */
  lateness: { p50: number; p99: number; max: number } | null;
  /** Over the link's whole life, to compare with what the two ends counted. */
  deliveredPackets: number;
  deliveredBytes: number;
  /** One entry for each second from the start of the warm-up. */
  seconds: { sent: number; lost: number; meanDelay: number | null }[];
}

export interface LinkAchieved {
  backEnd: 'model' | 'proxy' | 'netem';
  up: DirectionAchieved;
  down: DirectionAchieved;
  /** Sentences for the report on settings that this back end only approximates. */
  approximations: string[];
}

/** Chance alone goes this many standard deviations once in a billion: rare enough for a run of 10,000 cells. */
const BEYOND_CHANCE = 6;

type LossCounts = Pick<DirectionAchieved, 'sent' | 'lost' | 'expectedLost' | 'expectedLostVariance' | 'certainlyLost'>;

/** Whether `lost` is too far from what the settings imply to be luck. Counts may be summed over matches first. */
export function lossBeyondChance(counts: LossCounts): boolean {
  const certain = counts.certainlyLost ?? 0;
  const open = counts.sent - certain;
  let seen = counts.lost - certain;
  let expected = Math.max(0, counts.expectedLost - certain);
  // The rarer outcome is the one with a long tail.
  if (expected > open / 2) [seen, expected] = [open - seen, Math.max(0, open - expected)];
  if (Math.abs(seen - expected) < 1) return false;
  if (expected === 0 || seen < 0) return true;
  return deviations(seen, expected, counts.expectedLostVariance) > BEYOND_CHANCE;
}

/** Rare events, and more so clumps of them, go far above their mean more often than a bell curve says, and below less. */
function deviations(seen: number, expected: number, variance: number): number {
  if (seen > expected) return (2 * (Math.sqrt(seen * expected) - expected)) / Math.sqrt(variance);
  const poissonDeviance = 2 * (expected - seen + (seen > 0 ? seen * Math.log(seen / expected) : 0));
  return Math.max(
    (expected - seen) / Math.sqrt(variance),
    Math.sqrt(poissonDeviance / Math.max(1, variance / expected)),
  );
}
