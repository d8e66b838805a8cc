import { createHash } from 'node:crypto';
import { statSync } from 'node:fs';
import { basename } from 'node:path';
import { median } from 'd3-array';
import { SettingError } from '../setting-error.ts';
import { inFile, readLines } from '../tables/lines.ts';
import { fping } from './formats/fping.ts';
import { irttJson, irttText } from './formats/irtt.ts';
import { lookalike } from './formats/lookalikes.ts';
import { ping } from './formats/ping.ts';
import { pingPlotter } from './formats/pingplotter.ts';
import { readRoundTrips } from './formats/table.ts';
import { testConnection } from './formats/test-connection.ts';
import { windowsPing } from './formats/windows-ping.ts';
import { type Choice, noProbe, type Probes, type Reading, USUAL_INTERVAL, usualGap } from './reading.ts';
import type { CapacityRecording, Recording, RoundTripRecording } from './recording.ts';

const FORMATS = [irttJson, irttText, fping, pingPlotter, testConnection, ping, windowsPing];
const LINES_TO_RECOGNISE = 200;
const loaded = new Map<string, { version: string; recording: Recording }>();

/** Reads a recording in any of the known formats, once while the file stays the same. Throws `SettingError`. */
export function loadRecording(path: string, choice: Choice = {}): Recording {
  return inFile(path, () => {
    const { mtimeMs, size } = statSync(path);
    const version = `${mtimeMs} ${size}`;
    const key = JSON.stringify([path, choice.column, choice.target]);
    const known = loaded.get(key);
    if (known?.version === version) return known.recording;
    const [format, reading] = read(readLines(path), choice);
    const figures = reading.kind === 'capacity' ? capacityOf(reading.opportunities) : roundTripsOf(reading);
    const recording = { name: basename(path), format, ...figures };
    loaded.set(key, { version, recording });
    return recording;
  });
}

function read(lines: string[], choice: Choice): [format: string, reading: Reading] {
  const opening = lines.slice(0, LINES_TO_RECOGNISE);
  const format = FORMATS.find(({ fits }) => fits(opening));
  if (format && choice.column !== undefined) {
    throw new SettingError(
      `This is the output of ${format.name}, which has no columns to choose. Leave out the column.`,
    );
  }
  if (format) return [format.name, format.read(lines, choice)];
  const refusal = lookalike(opening);
  if (refusal) throw refusal;
  const reading = readRoundTrips(lines, choice);
  return [reading.kind === 'capacity' ? 'Mahimahi' : 'table', reading];
}

/** In shared memory, so that handing a spec to another thread does not copy its recording. */
function shared(values: ArrayLike<number>): Float64Array {
  const array = new Float64Array(new SharedArrayBuffer(8 * values.length));
  array.set(values);
  return array;
}

function digestOf(...arrays: Float64Array[]): string {
  const hash = createHash('sha256');
  // In whole microseconds, with one pattern for a loss, so that it does not depend on units or on the host's NaN.
  for (const array of arrays) hash.update(array.map((ms) => (Number.isNaN(ms) ? -1 : Math.round(ms * 1000))));
  return hash.digest('hex');
}

type Figures<Kind extends Recording> = Omit<Kind, 'name' | 'format'>;

function capacityOf(times: number[]): Figures<CapacityRecording> {
  const opportunities = shared(times);
  const longestGap = times.reduce((longest, time, index) => Math.max(longest, time - (times[index - 1] ?? 0)), 0);
  const period = times[times.length - 1];
  return { kind: 'capacity', digest: digestOf(opportunities), opportunities, period, longestGap };
}

/** A delay in one direction is only as true as the two clocks agree. Its changes are true in any case. */
function upwardOf({ roundTrip, upward, notes }: Probes, lowest: number): RoundTripRecording['upward'] {
  const fastest = roundTrip.indexOf(lowest);
  if (!upward || fastest < 0 || roundTrip.some((ms, probe) => ms >= 0 && Number.isNaN(upward[probe]))) return null;
  const disagree = upward.some((ms, probe) => ms < 0 || ms > roundTrip[probe]);
  if (disagree) notes.push("The two hosts' clocks disagree, so the fastest probe is taken to be as long up as down.");
  const skew = disagree ? upward[fastest] - lowest / 2 : 0;
  const delay = shared(upward.map((ms, probe) => Math.min(Math.max(0, ms - skew), roundTrip[probe])));
  return { delay, ofFastest: delay[fastest] };
}

function roundTripsOf(probes: Probes): Figures<RoundTripRecording> {
  if (probes.roundTrip.length === 0) throw noProbe();
  const sentAt = shared(probes.sentAt);
  const roundTrip = shared(probes.roundTrip);
  const answered = roundTrip.filter((ms) => !Number.isNaN(ms)).sort();
  const rank = (percent: number): number => answered[Math.max(0, Math.ceil((percent * answered.length) / 100) - 1)];
  const p50 = Number(median(answered)?.toFixed(6));
  const upward = upwardOf(probes, rank(0));
  return {
    kind: 'roundTrips',
    digest: digestOf(sentAt, roundTrip, ...(upward ? [upward.delay] : [])),
    sentAt,
    roundTrip,
    upward,
    // The last probe holds for as long as the others do.
    period: sentAt[sentAt.length - 1] + (usualGap(sentAt) ?? USUAL_INTERVAL),
    lost: roundTrip.length - answered.length,
    rtt: answered.length > 0 ? { min: rank(0), p50, p95: rank(95), max: rank(100) } : null,
    notes: [...new Set(probes.notes)],
  };
}
