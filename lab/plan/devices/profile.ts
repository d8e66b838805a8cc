import { createHash } from 'node:crypto';
import type { Device } from '../../../clients/internal.ts';
import { REFERENCE_SCORE } from './presets.ts';

export type Speed =
  | { readonly kind: 'score'; readonly score: number }
  | { readonly kind: 'slowdown'; readonly slowdown: number }
  | { readonly kind: 'stepCost'; readonly stepCost: number };

/** A device, the same on every host. Times are in ms and shares are fractions. */
export interface DeviceProfile extends Pick<Device, 'frameRate' | 'clockOffset' | 'clockDrift'> {
  /** Of the preset or the calibrated device. */
  readonly name: string | null;
  readonly speed: Speed;
  readonly cpuTaken: number;
}

/** A host's score wavers by this much between calibrations. */
export const SCORE_TOLERANCE = 0.1;

/** What a runner applies on a CPU of this score. No throttle makes a host faster: the warning says when one is too slow. */
export function deviceFor(
  profile: DeviceProfile,
  hostScore: number = REFERENCE_SCORE,
): { device: Device; warning: string | null } {
  const { speed, frameRate, clockOffset, clockDrift } = profile;
  const left = 1 - profile.cpuTaken;
  const rest = { frameRate, clockOffset, clockDrift };
  if (speed.kind === 'stepCost') {
    return { device: { slowdown: 1, stepCost: speed.stepCost / left, ...rest }, warning: null };
  }
  const slowdown = (speed.kind === 'score' ? hostScore / speed.score : speed.slowdown) / left;
  const warning =
    slowdown < 1 - SCORE_TOLERANCE
      ? `This runner's CPU (score ${hostScore}) is slower than the device ${describeDevice(profile)}: ` +
        `the player runs unthrottled, and its work takes ${(1 / slowdown).toFixed(1)} times as long as on that device.`
      : null;
  const target = speed.kind === 'score' && { score: speed.score * left };
  return { device: { slowdown: Math.max(1, slowdown), ...target, stepCost: null, ...rest }, warning };
}

const brief = (value: number): number => Number(value.toPrecision(4));

function describeSpeed(speed: Speed): string {
  switch (speed.kind) {
    case 'score':
      return `score ${speed.score}`;
    case 'slowdown':
      return speed.slowdown === 1 ? 'unthrottled' : `${speed.slowdown}× slower`;
    case 'stepCost':
      return `${brief(speed.stepCost)} ms a step`;
  }
}

export function describeDevice(profile: DeviceProfile): string {
  const figures = [
    describeSpeed(profile.speed),
    profile.cpuTaken > 0 && `${brief(profile.cpuTaken * 100)}% of the CPU taken`,
    profile.frameRate > 0 ? `${profile.frameRate} fps` : 'no frames',
    profile.clockOffset !== 0 && `clock ${brief(profile.clockOffset)} ms off`,
    profile.clockDrift !== 0 && `clock drift ${brief(profile.clockDrift * 1e6)} ppm`,
  ]
    .filter(Boolean)
    .join(', ');
  return profile.name === null ? figures : `${profile.name} (${figures})`;
}

/** Equal for devices that behave alike, whatever their name, file or host. */
export function deviceFingerprint({ speed, cpuTaken, frameRate, clockOffset, clockDrift }: DeviceProfile): string {
  const figures = JSON.stringify([speed, cpuTaken, frameRate, clockOffset, clockDrift]);
  return createHash('sha256').update(figures).digest('hex').slice(0, 16);
}
