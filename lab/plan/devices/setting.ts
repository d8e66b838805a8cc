import { z } from 'zod';
import { DEVICE_PRESETS } from './presets.ts';

/** A number is let through, so that the message can name the missing unit. */
const quantity = z.union([z.string(), z.number()]);
const presetNames = Object.keys(DEVICE_PRESETS).join(', ');

const deviceFields = z.strictObject({
  preset: z.string().optional().describe(`One of ${presetNames}`),
  file: z.string().optional().describe('A file that `zerolag calibrate` wrote'),
  score: z.number().optional().describe("The device's speed, on the scale of Lighthouse's benchmarkIndex"),
  slowdown: z.number().optional().describe('How many times longer all work takes'),
  stepCost: quantity.optional().describe('How long each simulated step takes, such as 5ms'),
  cpuTaken: quantity.optional().describe('The share of the CPU that other work takes, such as 40%'),
  frameRate: z.number().optional().describe('Frames a second; 0 turns frames off'),
  clockOffset: quantity.optional().describe("How far the device's clock is off, such as -3s"),
  clockDrift: quantity.optional().describe("How much the device's clock gains, in % or ppm"),
});

export const deviceSchema = z.union([
  z.string().describe(`A preset (${presetNames}) or the path of a calibration file`),
  deviceFields,
]);

export type DeviceSetting = z.infer<typeof deviceSchema>;
export type DeviceFields = z.infer<typeof deviceFields>;

/** The keys that each say how fast a device is, and so exclude each other. */
export const DEVICE_KINDS = ['preset', 'file', 'score', 'slowdown', 'stepCost'] as const;

/** The long form of a setting. A name with a dot or a slash is a file. */
export function expandDevice(setting: DeviceSetting): DeviceFields {
  if (typeof setting !== 'string') return setting;
  return /[./\\]/.test(setting) ? { file: setting } : { preset: setting };
}
