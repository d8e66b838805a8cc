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
