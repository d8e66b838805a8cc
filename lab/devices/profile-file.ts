import { readFileSync, statSync } from 'node:fs';
import { parse } from 'yaml';
import { z } from 'zod';
import { SettingError } from '../../netem/index.ts';

const MAX_BYTES = 64 * 1024;
const FORMAT = 1;
const REMEDY = 'Write one with `zerolag calibrate --serve`.';

export const MIN_SCORE = 10;
export const MAX_SCORE = 100_000;
export const MAX_FRAME_RATE = 240;

/** What a device's browser measures of itself. */
export const measuredDeviceSchema = z.object({
  name: z.string().trim().min(1).max(100),
  score: z.number().min(MIN_SCORE).max(MAX_SCORE),
  frameRate: z.number().min(0).max(MAX_FRAME_RATE),
  userAgent: z.string().max(500).optional(),
});
export type MeasuredDevice = z.infer<typeof measuredDeviceSchema>;

const profileFileSchema = z.strictObject({
  format: z.literal(FORMAT),
  kind: z.literal('device'),
  ...measuredDeviceSchema.shape,
  cpuTaken: z.union([z.string(), z.number()]).default(0),
});
export type ProfileFile = z.infer<typeof profileFileSchema>;

export function profileFileText(device: MeasuredDevice): string {
  const file: ProfileFile = { format: FORMAT, kind: 'device', ...device, cpuTaken: '0%' };
  return `${JSON.stringify(file, null, 2)}\n`;
}

/** Reads JSON, or the same as YAML. */
export function readProfileFile(path: string): ProfileFile {
  const content = readContent(path);
  const { format, kind } = Object(content) as { format?: unknown; kind?: unknown };
  if (kind === 'costs') throw new SettingError(`${path} holds a game's costs, not a device. ${REMEDY}`);
  if (typeof format === 'number' && format > FORMAT) {
    throw new SettingError(`${path} has format ${format}, and this release reads ${FORMAT}. Update zerolag-lab.`);
  }
  const parsed = profileFileSchema.safeParse(content);
  if (parsed.success) return parsed.data;
  const [{ path: field, message }] = parsed.error.issues;
  throw new SettingError(`${path} is not a device profile (${[...field, message].join(': ')}). ${REMEDY}`);
}

function readContent(path: string): unknown {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats?.isFile()) throw new SettingError(`There is no file ${path}. ${REMEDY}`);
  if (stats.size > MAX_BYTES) throw new SettingError(`${path} is over ${MAX_BYTES / 1024} KiB: no profile. ${REMEDY}`);
  try {
    return parse(readFileSync(path, 'utf8'), { logLevel: 'error' });
  } catch (error) {
    const [cause] = (error as Error).message.split('\n');
    throw new SettingError(`${path} cannot be read as UTF-8 JSON: ${cause} ${REMEDY}`);
  }
}
