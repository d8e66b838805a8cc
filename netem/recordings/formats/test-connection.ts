// PowerShell's Test-Connection, as the console shows it. What Export-Csv saves is a table.
import { SettingError } from '../../setting-error.ts';
import { logOf } from '../log.ts';
import { evenProbes, type Format, type Host, ofTarget } from '../reading.ts';

const HEADER = /\sAddress\s+Latency\s+BufferSize\s/i;
const DESTINATION = /^Destination:\s+(\S+)/i;
const ROW = /^\d+\s+\S+\s+(?:\S+\s+)?(\d+|\*)\s+(?:\d+|\*)\s+(\p{L}\S*|\d{5})$/u;

/** Windows PowerShell 5 has other columns, and reports a lost probe as an error. */
const OLD_HEADER = /^Source\s+Destination\s+IPV4Address\s.*Time\(ms\)$/i;
const OLD_ROW = /^\S+\s+(\S+)\s+(?:\S+\s+){0,2}\d+\s+(\d+)$/;
const OLD_FAILURE = /^Test-Connection\s?:/i;

type Probe = { host: Host; roundTrip: number };

function readCurrent(lines: string[]): Probe[] {
  const probes: Probe[] = [];
  let host: Host = [];
  for (const { text, number, open } of logOf(lines)) {
    host = DESTINATION.exec(text)?.slice(1) ?? host;
    const [, latency, status] = ROW.exec(text) ?? [];
    const answered = /^success$/i.test(status);
    if (open && !answered && latency !== '*') continue;
    if (status) probes.push({ host, roundTrip: answered ? Number(latency) : Number.NaN });
    else if (probes.length > 0 && /^\d+\s/.test(text)) {
      throw new SettingError(`Line ${number} is no whole row of Test-Connection. Mend or remove it.`);
    }
  }
  return probes;
}

function readOld(lines: string[]): Probe[] {
  return logOf(lines).flatMap(({ text }) => {
    const [, name, latency] = OLD_ROW.exec(text) ?? [];
    if (OLD_FAILURE.test(text)) return [{ host: [], roundTrip: Number.NaN }];
    return name ? [{ host: [name], roundTrip: Number(latency) }] : [];
  });
}

const has = (lines: string[], header: RegExp): boolean => lines.some((line) => header.test(line.trim()));

export const testConnection: Format = {
  name: 'Test-Connection',
  fits: (opening) => has(opening, HEADER) || has(opening, OLD_HEADER),
  read(lines, { target }) {
    const isOld = has(lines, OLD_HEADER);
    const probes = ofTarget(isOld ? readOld(lines) : readCurrent(lines), ({ host }) => host, target);
    const roundTrip = probes.map((probe) => probe.roundTrip);
    const blind = isOld && !roundTrip.some(Number.isNaN);
    const note = 'Windows PowerShell 5 reports a lost probe as an error, which a file holds only if saved with 2>&1.';
    return evenProbes(roundTrip, blind ? [note] : []);
  },
};
