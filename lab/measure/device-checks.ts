import { type Device, slowdownOn, type ThrottleTrial } from '../../clients/internal.ts';
import { formatFigure } from '../../reports/index.ts';
import { SCORE_TOLERANCE } from '../plan/devices/index.ts';
import type { SimulatorTime } from './work-metrics.ts';

const SLACK = 0.2;
/** Cold caches after each sleep and late wake-ups lengthen a trial's throttled work, and nothing shortens it. */
const TRIAL_SLACK_ABOVE = 0.5;

function misses(achieved: number, asked: number): boolean {
  return Math.abs(achieved - asked) > SLACK * asked;
}

/** Why the simulator's thread was not as slow as was asked; null if it was. */
export function deviceMiss(device: Device, time: SimulatorTime | null): string | null {
  const { stepCost } = device;
  const slowdown = slowdownOn(device, time?.hostScore);
  if (!time) return slowdown === 1 ? null : 'the slowdown could not be measured';
  if (stepCost) {
    const spent = time.work + time.waited - slowdown * (time.copy + time.hash);
    const asked = time.steps * stepCost;
    // A step may straddle either end of the measured time.
    if (!misses(spent, asked) || Math.abs(spent - asked) <= stepCost) return null;
    return `a step took ${formatFigure(spent / time.steps, 'ms')} where ${formatFigure(stepCost, 'ms')} was asked`;
  }
  if (time.work === 0) return null;
  return slowdownMiss('simulator', (time.work + time.waited) / time.work, slowdown);
}

export function slowHost({ score }: Device, time: SimulatorTime | null): string | null {
  if (!score || !time?.hostScore || time.hostScore >= (1 - SCORE_TOLERANCE) * score) return null;
  return 'in the match the host was slower than the device, so its work reads too long';
}

export function slowdownMiss(thread: string, achieved: number, asked: number): string | null {
  if (!misses(achieved, asked)) return null;
  return `the ${thread} was slowed ${formatFigure(achieved, 'ratio')} where ${formatFigure(asked, 'ratio')} was asked`;
}

export function trialMiss({ achieved, asked }: ThrottleTrial): string | null {
  if (achieved >= asked && achieved <= (1 + TRIAL_SLACK_ABOVE) * asked) return null;
  const miss = slowdownMiss('simulator', achieved, asked);
  return miss && `on fixed work after the match, ${miss}`;
}
