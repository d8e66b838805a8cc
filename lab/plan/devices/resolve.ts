import { resolve } from 'node:path';
import { below, parseDuration, parseShare, SettingError, suggest } from '../../../netem/index.ts';
import { MAX_FRAME_RATE, MAX_SCORE, MIN_SCORE, readCalibration } from './calibration-file.ts';
import { DEVICE_PRESETS } from './presets.ts';
import type { DeviceProfile } from './profile.ts';
import { DEVICE_KINDS, type DeviceFields, type DeviceSetting, expandDevice } from './setting.ts';

const MAX_SLOWDOWN = 1000;
const MAX_STEP_COST = 1000;
const MAX_CPU_TAKEN = 0.95;
const MAX_CLOCK_DRIFT = 0.1;

const HOST: DeviceProfile = {
  name: null,
  speed: { kind: 'slowdown', slowdown: 1 },
  cpuTaken: 0,
  frameRate: 60,
  clockOffset: 0,
  clockDrift: 0,
};

/** Turns a `device` setting into a profile; none is the unthrottled host. Throws `SettingError`. */
export function resolveDevice(setting: DeviceSetting | undefined, { baseDir }: { baseDir: string }): DeviceProfile {
  const fields = expandDevice(setting ?? {});
  const read = <T>(key: keyof DeviceFields, parse: (value: unknown) => T): T | undefined => {
    if (fields[key] === undefined) return undefined;
    return typeof setting === 'string' ? parse(fields[key]) : below(key, () => parse(fields[key]));
  };
  const kinds = DEVICE_KINDS.filter((kind) => fields[kind] !== undefined);
  if (kinds.length > 1) {
    throw new SettingError(`${kinds.join(' and ')} each say how fast the device is. Keep one.`, [kinds[1]]);
  }
  const base = {
    ...HOST,
    ...read('preset', (name) => fromPreset(String(name))),
    ...read('file', (path) => fromFile(resolve(baseDir, String(path)))),
  };
  return {
    name: base.name,
    speed:
      read('score', (value) => ({ kind: 'score' as const, score: within(value, MIN_SCORE, MAX_SCORE) })) ??
      read('slowdown', (value) => ({ kind: 'slowdown' as const, slowdown: within(value, 1, MAX_SLOWDOWN) })) ??
      read('stepCost', (value) => ({ kind: 'stepCost' as const, stepCost: parseStepCost(value) })) ??
      base.speed,
    cpuTaken: read('cpuTaken', parseCpuTaken) ?? base.cpuTaken,
    frameRate: read('frameRate', parseFrameRate) ?? base.frameRate,
    clockOffset: read('clockOffset', (value) => parseDuration(value, { signed: true })) ?? 0,
    clockDrift: read('clockDrift', parseClockDrift) ?? 0,
  };
}

function fromPreset(typed: string): Partial<DeviceProfile> {
  const name = typed.trim().toLowerCase();
  if (!Object.hasOwn(DEVICE_PRESETS, name)) {
    throw new SettingError(`"${typed}" is not a device preset. ${suggest(name, Object.keys(DEVICE_PRESETS))}`);
  }
  const { score, frameRate, cpuTaken } = DEVICE_PRESETS[name];
  return { name, speed: { kind: 'score', score }, frameRate, cpuTaken };
}

function fromFile(path: string): Partial<DeviceProfile> {
  const { name, score, frameRate, cpuTaken } = readCalibration(path);
  try {
    const speed = { kind: 'score', score } as const;
    return { name, speed, frameRate: parseFrameRate(frameRate), cpuTaken: parseCpuTaken(cpuTaken) };
  } catch (error) {
    throw new SettingError(`In ${path}: ${(error as Error).message}`);
  }
}

function within(value: unknown, min: number, max: number): number {
  if (typeof value === 'number' && value >= min && value <= max) return value;
  const fault = typeof value === 'number' ? 'is out of range' : 'is not a plain number';
  throw new SettingError(`${value} ${fault}. Use a number from ${min} to ${max}.`);
}

function parseFrameRate(value: unknown): number {
  if (value === 0 || (typeof value === 'number' && value >= 1 && value <= MAX_FRAME_RATE)) return value;
  throw new SettingError(`${value} is not a frame rate. Use 1 to ${MAX_FRAME_RATE}, or 0 for no frames.`);
}

function parseStepCost(value: unknown): number {
  const cost = parseDuration(value);
  if (cost > 0 && cost <= MAX_STEP_COST) return cost;
  throw new SettingError(`${value} is out of range. Use more than 0 and at most ${MAX_STEP_COST}ms.`);
}

function parseCpuTaken(value: unknown): number {
  const share = parseShare(value);
  if (share <= MAX_CPU_TAKEN) return share;
  throw new SettingError(`${value} leaves the game too little of the CPU. Use at most ${MAX_CPU_TAKEN * 100}%.`);
}

function parseClockDrift(value: unknown): number {
  const drift = parseShare(value, { signed: true });
  if (Math.abs(drift) <= MAX_CLOCK_DRIFT) return drift;
  throw new SettingError(`A clock that drifts by ${value} is broken. Use at most ±${MAX_CLOCK_DRIFT * 100}%.`);
}
