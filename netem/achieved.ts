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
  delay: { expectedP50: number; achievedP50: number; achievedMean: number } | null;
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

/** Chance alone goes this many standard deviations to one side about 3 times in a million. */
const BEYOND_CHANCE = 4.5;

/** Whether `lost` is too far from what the settings imply to be luck. */
export function lossBeyondChance(direction: DirectionAchieved): boolean {
  const certain = direction.certainlyLost ?? 0;
  const open = direction.sent - certain;
  let seen = direction.lost - certain;
  let expected = Math.max(0, direction.expectedLost - certain);
  // The rarer outcome is the one with a long tail.
  if (expected > open / 2) [seen, expected] = [open - seen, Math.max(0, open - expected)];
  if (Math.abs(seen - expected) < 1) return false;
  // Losses come in clumps, so far more than the mean is likelier than a bell curve says. Square roots allow for that.
  const clumped = seen > expected && expected > 0;
  const distance = clumped ? 2 * (Math.sqrt(seen * expected) - expected) : Math.abs(seen - expected);
  return distance > BEYOND_CHANCE * Math.sqrt(direction.expectedLostVariance);
}
