import { resolve } from 'node:path';
import { meanLoss } from '../model/dice.ts';
import { loadRecording } from '../recordings/load.ts';
import type { Choice } from '../recordings/reading.ts';
import type { Recording } from '../recordings/recording.ts';
import { below, SettingError } from '../setting-error.ts';
import { type DirectionSpec, type LinkSpec, type Loss, perfectLink, plainRate, SIDES } from '../spec.ts';
import { parseNetem } from '../tc/parse.ts';
import { LONGEST_DELAY } from '../tc/words.ts';
import { formatDuration, parseDuration, parseRate, parseShare, rateWarnings } from '../units.ts';
import { presetLink } from './presets.ts';
import { FORMS, fieldsOf, type NetworkFields } from './schema.ts';
import { trapWarnings } from './warnings.ts';

/** Checks a `network` value and turns it into a link. `undefined` is a perfect one. Throws `SettingError`. */
export function resolveNetwork(setting: unknown, options: { baseDir: string }): { spec: LinkSpec; warnings: string[] } {
  if (typeof setting === 'string') return { spec: presetLink(setting), warnings: [] };
  const fields = fieldsOf(setting);
  const warnings: string[] = [];
  checkOneForm(fields);
  const spec = formOf(fields, options.baseDir, warnings);
  for (const side of SIDES) {
    adjust(spec[side], fields, warnings);
    warnings.push(...trapWarnings(spec[side]));
  }
  if (fields.udp === 'blocked') spec.blocksUdp = true;
  return { spec, warnings: [...new Set(warnings)] };
}

function checkOneForm(fields: NetworkFields): void {
  const [first, ...others] = FORMS.filter((form) => fields[form] !== undefined);
  const second = others.find((form) => !(first === 'up' && form === 'down'));
  if (second) throw new SettingError(`${first} and ${second} each describe the whole link. Keep one.`, [second]);
  const stray = (['offset', 'column', 'target'] as const).find((key) => fields[key] !== undefined);
  if (stray && fields.trace === undefined) {
    throw new SettingError(`${stray} is a place in a recording. Add a trace, or leave it out.`, [stray]);
  }
}

function formOf(fields: NetworkFields, baseDir: string, warnings: string[]): LinkSpec {
  const { preset, trace } = fields;
  if (preset !== undefined) return below('preset', () => presetLink(preset));
  if (trace !== undefined) {
    const offset = below('offset', () => parseDuration(fields.offset ?? 0));
    const choice = { column: fields.column?.toString(), target: fields.target?.toString() };
    const spec = below('trace', () => replayOf(trace, choice, offset, baseDir));
    for (const side of SIDES) warnings.push(...replayWarnings(spec[side], fields));
    return spec;
  }
  const spec = perfectLink();
  for (const side of SIDES) {
    const key = fields.netem === undefined ? side : 'netem';
    const parsed = below(key, () => parseNetem(fields[key] ?? ''));
    spec[side] = parsed.spec;
    warnings.push(...parsed.warnings);
  }
  return spec;
}

function replayOf(
  trace: NonNullable<NetworkFields['trace']>,
  choice: Choice,
  offset: number,
  baseDir: string,
): LinkSpec {
  const spec = perfectLink();
  if (typeof trace !== 'string' && trace.up === undefined && trace.down === undefined) {
    throw new SettingError('The trace names no file. Give one, or one each as { up, down }.');
  }
  for (const side of SIDES) {
    const file = typeof trace === 'string' ? trace : trace[side];
    if (file === undefined) continue;
    const path = resolve(baseDir, file);
    const recording =
      typeof trace === 'string' ? load(path, choice, 'roundTrips') : below(side, () => load(path, choice, 'capacity'));
    spec[side].replay = { recording, offset };
    if (recording.kind === 'capacity') continue;
    const lowest = recording.rtt?.min ?? 0;
    const up = recording.upward?.ofFastest ?? lowest / 2;
    spec[side].delay = side === 'up' ? up : lowest - up;
  }
  return spec;
}

function load(path: string, choice: Choice, kind: Recording['kind']): Recording {
  const recording = loadRecording(path, choice);
  if (recording.kind === kind) return recording;
  throw new SettingError(
    kind === 'roundTrips'
      ? `${recording.name} is a capacity trace, which is for one direction. Write trace: { up: FILE, down: FILE }. If it lists round trips, put the header rtt_ms above them.`
      : `${recording.name} holds round trips, which are for both directions. Write trace: FILE.`,
  );
}

function replayWarnings({ replay }: DirectionSpec, fields: NetworkFields): string[] {
  if (!replay) return [];
  const { recording, offset } = replay;
  const warnings = recording.kind === 'roundTrips' ? recording.notes.map((note) => `${recording.name}: ${note}`) : [];
  if (offset >= recording.period) {
    warnings.push(
      `The offset is past the end of ${recording.name} (${formatDuration(recording.period)}), which loops.`,
    );
  }
  if (recording.kind === 'roundTrips' && !recording.rtt) {
    warnings.push(`No probe of ${recording.name} was answered, so the link is dead.`);
  }
  if (recording.kind === 'capacity' && fields.rtt === undefined) {
    warnings.push('A capacity trace has no delay of its own. Add one, such as rtt: 40ms.');
  }
  return warnings;
}

function parseDelay(value: unknown): number {
  const delay = parseDuration(value);
  if (delay > LONGEST_DELAY) throw new SettingError(`${value} is too long. The most is ${LONGEST_DELAY / 1000}s.`);
  return delay;
}

function parseBurst(value: unknown): number {
  const burst = parseDuration(value);
  if (burst > 0 && burst < 1) throw new SettingError(`${value} is too short for an outage. Use 1ms or more, or 0.`);
  return burst;
}

function adjust(spec: DirectionSpec, fields: NetworkFields, warnings: string[]): void {
  const read = (key: keyof NetworkFields, parse: (value: unknown) => number): number | undefined =>
    fields[key] === undefined ? undefined : below(key, () => parse(fields[key]));
  const [rtt, jitter] = [read('rtt', parseDelay), read('jitter', parseDelay)];
  const [loss, burst, rate] = [read('loss', parseShare), read('burst', parseBurst), read('rate', parseRate)];
  if (rtt !== undefined) spec.delay = rtt / 2;
  if (jitter !== undefined) spec.jitter = jitter;
  if (rate !== undefined) {
    spec.rate = plainRate(rate);
    warnings.push(...rateWarnings(String(fields.rate)));
  }
  if (loss !== undefined || burst) spec.loss = lossOf(loss ?? meanLoss(spec.loss), burst ?? 0);
  if (burst && loss === undefined && spec.loss.model === 'random' && spec.loss.share === 0) {
    warnings.push('burst has no loss to gather into outages. Add one, such as loss: 2%.');
  }
  spec.ordered = fields.ordered ?? false;
  dropIdleOptions(spec, loss);
}

function lossOf(share: number, burst: number): Loss {
  if (burst > 0 && share > 0 && share < 1) return { model: 'burst', share, duration: burst };
  return { model: 'random', share, correlation: 0 };
}

/** Takes out those of netem's options that an adjustment left with nothing to act on, or that would undo it. */
function dropIdleOptions(spec: DirectionSpec, loss: number | undefined): void {
  if (spec.jitter === 0) spec.distribution = 'uniform';
  if (spec.delay === 0 || spec.ordered) Object.assign(spec, { reorder: { share: 0, correlation: 0 }, gap: 0 });
  if (loss !== undefined) spec.ecn = false;
  // In netem a duplicate survives the loss of its original.
  if (loss === 1) spec.duplicate = { share: 0, correlation: 0 };
}
