import { createHash } from 'node:crypto';
import { readFileSync, type Stats, statSync } from 'node:fs';
import { basename } from 'node:path';
import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import { median } from 'd3-array';
import { SettingError } from '../setting-error.ts';
import { readPing } from './ping.ts';
import { MOST_ROWS, type Reading, type Recording, tooManyRows } from './recording.ts';
import { readTable } from './table.ts';

const MOST_MEBIBYTES = 256;
const loaded = new Map<string, { version: string; recording: Recording }>();

/** Reads ping output, a table of round trips or a Mahimahi trace, once while the file stays the same. */
export function loadRecording(path: string): Recording {
  try {
    const stats = statSync(path);
    const version = `${stats.mtimeMs} ${stats.size}`;
    const known = loaded.get(path);
    if (known?.version === version) return known.recording;
    const lines = readLines(path, stats);
    const recording = recordingOf(readPing(lines) ?? readTable(lines), basename(path));
    loaded.set(path, { version, recording });
    return recording;
  } catch (error) {
    if (error instanceof SettingError) throw new SettingError(`${path}: ${error.message}`);
    const { code, syscall } = error as NodeJS.ErrnoException;
    if (code === 'ENOENT') throw new SettingError(`There is no file ${path}. Check the path.`);
    throw syscall ? new SettingError(`${path} cannot be read (${code}). Check its path and permissions.`) : error;
  }
}

function readLines(path: string, stats: Stats): string[] {
  if (!stats.isFile()) throw new SettingError('This is not a file. Name the recording itself.');
  if (stats.size > MOST_MEBIBYTES * 2 ** 20) {
    throw new SettingError(`A recording may have at most ${MOST_MEBIBYTES} MiB. Cut out the part that you need.`);
  }
  // It follows a byte order mark: Windows PowerShell saves `ping > file` as UTF-16.
  const text = legacyHookDecode(readFileSync(path), 'utf-8');
  if (text.slice(0, 1000).includes('\0')) throw new SettingError('This is not UTF-8 text. Save it as text or CSV.');
  const lines = text.split(/\r*\n|\r/, MOST_ROWS + 2);
  if (lines.length > MOST_ROWS + 1) throw tooManyRows();
  return lines;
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

function gapsOf(times: Float64Array): Float64Array {
  return times.subarray(1).map((time, index) => time - times[index]);
}

function recordingOf(reading: Reading, name: string): Recording {
  if (reading.kind === 'capacity') {
    const opportunities = shared(reading.opportunities);
    const period = opportunities[opportunities.length - 1];
    const longestGap = gapsOf(opportunities).reduce((a, b) => Math.max(a, b), opportunities[0]);
    return { kind: 'capacity', name, digest: digestOf(opportunities), opportunities, period, longestGap };
  }
  const sentAt = shared(reading.sentAt);
  const roundTrip = shared(reading.roundTrip);
  const answered = roundTrip.filter((ms) => !Number.isNaN(ms)).sort();
  const rank = (percent: number): number => answered[Math.max(0, Math.ceil((percent * answered.length) / 100) - 1)];
  const p50 = Number(median(answered)?.toFixed(6));
  return {
    kind: 'roundTrips',
    name,
    digest: digestOf(sentAt, roundTrip),
    sentAt,
    roundTrip,
    // The last probe holds for as long as the others do.
    period: sentAt[sentAt.length - 1] + (median(gapsOf(sentAt).filter((gap) => gap > 0)) ?? 1000),
    lost: roundTrip.length - answered.length,
    rtt: answered.length > 0 ? { min: rank(0), p50, p95: rank(95), max: rank(100) } : null,
    notes: reading.notes,
  };
}
