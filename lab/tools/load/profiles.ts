import type { Stage } from './generator/plan.ts';

export const PROFILES = ['ramp', 'spike', 'soak'] as const;
export type Profile = (typeof PROFILES)[number];

const STEPS = 4;
const CALM_SHARE = 0.2;
/** In ms: joining is spread over the first, and the second lets the last match start and the JIT settle. */
const JOIN_TIME = { least: 1000, perMatch: 20 } as const;
const SETTLING_TIME = 1500;
const SPIKE_JOIN_TIME = 500;

interface Level {
  readonly name: string;
  readonly matches: number;
  /** Its matches join all at once, and that is part of what is measured. */
  readonly isSudden?: boolean;
}

function levelsOf(profile: Profile, matches: number): Level[] {
  const steps = Array.from({ length: STEPS }, (_, index) => index + 1);
  const calm = Math.ceil(matches * CALM_SHARE);
  switch (profile) {
    case 'ramp': {
      const counts = new Set(steps.map((step) => Math.ceil((matches * step) / STEPS)));
      return Array.from(counts, (count) => ({ name: String(count), matches: count }));
    }
    case 'spike':
      return [
        { name: 'before', matches: calm },
        { name: 'spike', matches, isSudden: true },
        { name: 'after', matches: calm },
      ];
    case 'soak':
      return steps.map((step) => ({ name: `quarter-${step}`, matches }));
  }
}

/** Shares `duration` among a profile's stages. The time in which matches join or leave comes on top. */
export function stagesOf(profile: Profile, matches: number, duration: number): Stage[] {
  const levels = levelsOf(profile, matches);
  const length = duration / levels.length;
  const stages: Stage[] = [];
  for (const { name, matches, isSudden } of levels) {
    const { to: opensAt, matches: before } = stages.at(-1) ?? { to: 0, matches: 0 };
    const calmJoinTime = Math.max(JOIN_TIME.least, (matches - before) * JOIN_TIME.perMatch);
    const from = isSudden || matches === before ? opensAt : opensAt + calmJoinTime + SETTLING_TIME;
    const joinTime = isSudden ? Math.min(SPIKE_JOIN_TIME, length / 4) : calmJoinTime;
    stages.push({ name, matches, opensAt, joinTime, from, to: from + length });
  }
  return stages;
}
