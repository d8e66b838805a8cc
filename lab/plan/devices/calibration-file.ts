import { readFileSync, statSync } from 'node:fs';
import { parse } from 'yaml';
import { z } from 'zod';
import { SettingError } from '../../../netem/index.ts';

const MAX_BYTES = 64 * 1024;
const CALIBRATION_FORMAT = 1;

export const MIN_SCORE = 10;
export const MAX_SCORE = 100_000;
export const MAX_FRAME_RATE = 240;

/** What a device's browser measures of itself. */
export const measuredDeviceSchema = z.object({
  score: z.number().min(MIN_SCORE).max(MAX_SCORE),
  frameRate: z.number().min(0).max(MAX_FRAME_RATE),
  userAgent: z.string().max(500).optional(),
});
export type MeasuredDevice = z.infer<typeof measuredDeviceSchema>;

const cost = z.number().min(0).max(60_000);
const sample = z.strictObject({
  at: z.number(),
  step: cost,
  copy: cost,
  hash: cost,
  wave: cost,
  view: cost,
  network: cost,
});

const costsSchema = z
  .strictObject({ game: z.string(), option: z.string().nullable(), samples: z.array(sample).min(1) })
  .refine(
    ({ samples }) => samples.every(({ at }, index) => index === 0 || at > samples[index - 1].at),
    'the samples must rise by `at`',
  );

/** The device that `zerolag calibrate` ran on and, if it played a game, that game's costs on the reference desktop. */
const calibrationSchema = z.strictObject({
  format: z.literal(CALIBRATION_FORMAT),
  name: z.string().min(1),
  ...measuredDeviceSchema.shape,
  cpuTaken: z.union([z.string(), z.number()]).default(0),
  costs: costsSchema.optional(),
});
export type Calibration = z.infer<typeof calibrationSchema>;

export function calibrationText(name: string, device: MeasuredDevice, costs?: Calibration['costs']): string {
  const file: Calibration = { format: CALIBRATION_FORMAT, name, ...device, cpuTaken: '0%', costs };
  return `${JSON.stringify(file, null, 2)}\n`;
}

const REMEDY = '`zerolag calibrate` writes one.';

/** Reads JSON, or the same as YAML. Throws `SettingError`. */
export function readCalibration(path: string): Calibration {
  const content = readContent(path);
  const { format } = Object(content) as { format?: unknown };
  if (typeof format === 'number' && format > CALIBRATION_FORMAT) {
    throw new SettingError(
      `${path} has format ${format}; this release reads ${CALIBRATION_FORMAT}. Update zerolag-lab.`,
    );
  }
  const parsed = calibrationSchema.safeParse(content);
  if (parsed.success) return parsed.data;
  const [{ path: field, message }] = parsed.error.issues;
  const cause = [field.join('.'), message].filter(Boolean).join(': ');
  throw new SettingError(`${path} is not a calibration file (${cause}). ${REMEDY}`);
}

function readContent(path: string): unknown {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats?.isFile()) throw new SettingError(`There is no calibration file ${path}. ${REMEDY}`);
  if (stats.size > MAX_BYTES) {
    throw new SettingError(`${path} is over ${MAX_BYTES / 1024} KiB, so it is no calibration file. ${REMEDY}`);
  }
  try {
    return parse(new TextDecoder('utf-8', { fatal: true }).decode(readFileSync(path)), { logLevel: 'error' });
  } catch (error) {
    const [cause] = (error as Error).message.split('\n');
    throw new SettingError(`${path} cannot be read as JSON in UTF-8 (${cause}). ${REMEDY}`);
  }
}
