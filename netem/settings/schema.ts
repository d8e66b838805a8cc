import { z } from 'zod';
import { SettingError, suggest } from '../setting-error.ts';
import { PRESETS } from './presets.ts';

// A number is let through so that its missing unit gets a message of its own; only 0 needs none.
const amount = z.union([z.string(), z.number()]);
const preset = z.string().meta({ description: 'A preset', examples: Object.keys(PRESETS) });
const tracePair = z.strictObject({ up: z.string().optional(), down: z.string().optional() });

const fields = z
  .strictObject({
    preset,
    netem: z.string().describe('Arguments of tc netem, for each direction, such as "delay 50ms 10ms loss 1%"'),
    up: z.string().describe('Arguments of tc netem, from the player to the relay'),
    down: z.string().describe('Arguments of tc netem, from the relay to the player'),
    trace: z
      .union([z.string(), tracePair])
      .describe('A file of round trips (from ping and its like, or a table), or Mahimahi traces as { up, down }'),
    column: z.union([z.string(), z.number()]).describe("The name or number of the recording's column of round trips"),
    target: z.union([z.string(), z.number()]).describe('The host to replay, where the recording has several'),
    offset: amount.describe('Where in the recording the warm-up starts, such as 15s'),
    rtt: amount.describe('The round trip, half each way, such as 80ms'),
    jitter: amount.describe('Plus or minus this much in each direction, such as 5ms'),
    loss: amount.describe('The share of packets lost in each direction, such as 1%'),
    burst: amount.describe('Gathers the loss into outages of this mean duration, such as 200ms'),
    rate: amount.describe('The capacity of each direction, such as 2mbit'),
    ordered: z.boolean().describe('Whether a packet waits for those sent before it'),
    udp: z.enum(['blocked', 'open']).describe('blocked, for a network that lets only TCP through; or open'),
  })
  .partial();

/** The shape of a `network` value as users write it. `resolveNetwork` checks the values. */
export const networkSchema = z.union([preset, fields]).describe("A player's link to the relay");

export type NetworkSetting = z.infer<typeof networkSchema>;
export type NetworkFields = z.infer<typeof fields>;

/** The keys that say what a link is made from. The others adjust it. */
export const FORMS = ['preset', 'netem', 'up', 'down', 'trace'] as const;

const OTHER_NAMES = new Map([
  ['latency', 'rtt'],
  ['delay', 'rtt'],
  ['ping', 'rtt'],
  ['bandwidth', 'rate'],
  ['packetloss', 'loss'],
]);

function unknownKey(key: string): SettingError {
  const ours = OTHER_NAMES.get(key.toLowerCase());
  let remedy = ours ? `Did you mean "${ours}"?` : suggest(key, Object.keys(fields.shape));
  if (/^(duplicate|corrupt|reorder|limit|slot|distribution)$/.test(key)) {
    remedy = `It is one of tc's: write { netem: "${key} …" }.`;
  }
  if (key.includes(':')) remedy = 'Put a space after the colon.';
  // Between braces, YAML splits `loss: 1,5%` at the comma.
  if (/^\d/.test(key)) remedy = 'A comma starts a new setting: write decimals with a point.';
  return new SettingError(`A network has no setting "${key}". ${remedy}`, [key]);
}

export function fieldsOf(setting: unknown): NetworkFields {
  if (setting === undefined) return {};
  if (typeof setting === 'string') return { preset: setting };
  const result = fields.safeParse(setting);
  if (result.success) return result.data;
  const [issue] = result.error.issues;
  const [key] = issue.path as (keyof NetworkFields)[];
  if (issue.code === 'unrecognized_keys' && key === undefined) throw unknownKey(issue.keys[0]);
  if (key === undefined) {
    throw new SettingError(`${JSON.stringify(setting)} is not a network. Use a preset such as 4g, or { rtt: 80ms }.`);
  }
  const value = JSON.stringify((setting as NetworkFields)[key]);
  const wanted = key === 'ordered' ? 'Use true or false' : `It takes: ${fields.shape[key].unwrap().description}`;
  throw new SettingError(`${value} does not fit ${key}. ${wanted}.`, [key]);
}

/** `change` on top of `base`: values such as `loss` adjust it, while a preset or another form replaces it. */
export function overlayNetwork(base: NetworkSetting | undefined, change: NetworkSetting): NetworkSetting {
  if (base === undefined || typeof change !== 'object' || change === null) return change;
  if (FORMS.some((form) => change[form] !== undefined)) return change;
  return { ...(typeof base === 'string' ? { preset: base } : base), ...change };
}
