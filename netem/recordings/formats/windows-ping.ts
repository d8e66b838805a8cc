// ping on Windows, in any language and code page. It numbers nothing, and waits for each reply before the next probe.
import { median } from 'd3-array';
import { SettingError } from '../../setting-error.ts';
import { inWholeSeconds, spreadWithinSeconds } from '../clock.ts';
import { type LogLine, logOf, numberOf } from '../log.ts';
import {
  evenProbes,
  type Format,
  type Host,
  ofTarget,
  onlyTotals,
  type Probes,
  USUAL_INTERVAL,
  withoutPauses,
} from '../reading.ts';

const ADDRESS = /\d{1,3}(?:\.\d{1,3}){3}|(?:[\da-f]{0,4}:){2,7}[\da-f]{1,4}/i;
/** `: bytes=32 time=31ms TTL=57`, `: Zeit=11ms` or `: число байт=32 время<1мс TTL=55`. */
const REPLY =
  /[:：](?:[^\d=<:]+=\s*\d+\s(?:\(.*\))?)?[^\d=<:]+([=<])\s*(\d+(?:[.,]\d+)?)\s*[^\s\d.,]+(?:\s+T\S*\s?\d*)?$/i;
const TITLE = /[:：]$/;
/** Every message of a failure is a sentence. A code page that is not UTF-8 garbles the full stop of some languages. */
const SENTENCE = /(?:\.|[^\s -~]|\ufffd.)$/;
const KNOWN_FAILURE = /^request timed out|unreachable\.?$|general failure|ttl expired/i;
/** A prompt, Ctrl-C, or the frame of a PowerShell transcript. */
const ASIDE = /^(?:PS )?[a-z]:\\|^PS ?>|^>>|^\^C|^(?:control|strg|ctrl)[-+]|^\*{5}/i;

interface Run {
  host: Host;
  probes: { roundTrip: number; line: LogLine }[];
  /** How many of its probes its statistics vouch for. */
  confirmed: number;
}

function roundTripOf(text: string): number | null {
  const match = ADDRESS.test(text) ? REPLY.exec(text) : null;
  return match && numberOf(match[2]) / (match[1] === '<' ? 2 : 1);
}

/** The packets sent and received, if this is the line of the statistics that counts them. */
function totalsOf(text: string): { sent: number; received: number } | null {
  const [sent, received, lost, more] = [...text.matchAll(/=\s*(\d+)/g)].map((match) => Number(match[1]));
  const fits = more === undefined && sent === received + lost && !/\dms/i.test(text) && !ADDRESS.test(text);
  return fits ? { sent, received } : null;
}

/** A header has the host, and the size of a probe. The title of the statistics has the host alone. */
function hostInHeader(text: string): Host | null {
  const address = ADDRESS.exec(text)?.[0];
  if (!address || !/(?<![\w.])\d+\s?[^\d\s.:\]]/.test(text.replace(new RegExp(ADDRESS, 'gi'), '_'))) return null;
  const name = /([\w.-]+) \[/.exec(text)?.[1];
  return name ? [name, address] : [address];
}

/** Ctrl-Break prints the statistics so far. A router's "unreachable" counts there as received. */
function checkTotals(run: Run, { sent, received }: { sent: number; received: number }, line: LogLine): string[] {
  const shown = run.probes.length;
  const answered = run.probes.filter(({ roundTrip }) => !Number.isNaN(roundTrip)).length;
  if (shown === 0 && sent > 0) throw onlyTotals();
  if (shown > sent || answered > received) {
    throw new SettingError(
      `Line ${line.number} counts ${sent} probes and ${received} replies, but the lines above it show ${shown} and ` +
        `${answered}. Take out the lines that ping did not write, or start them with #.`,
    );
  }
  run.confirmed = shown;
  return shown < sent ? [`It shows ${shown} of the ${sent} probes sent.`] : [];
}

function runsOf(log: LogLine[], notes: string[]): Run[] {
  const runs: Run[] = [];
  const begin = (host: Host): Run => runs[runs.push({ host, probes: [], confirmed: 0 }) - 1];
  const isDated = log.some(({ text, time }) => !Number.isNaN(time) && roundTripOf(text) !== null);
  let run = begin([]);
  let probing = false;
  for (const line of log) {
    const { text } = line;
    const roundTrip = roundTripOf(text);
    const totals = roundTrip === null && totalsOf(text);
    if (roundTrip !== null) {
      const sender = (ADDRESS.exec(text) as string[])[0];
      if (run.host.length === 0) run.host.push(sender);
      else if (!run.host.includes(sender)) run = begin([sender]);
      run.probes.push({ roundTrip, line });
      probing = true;
    } else if (totals) {
      notes.push(...checkTotals(run, totals, line));
      probing = false;
    } else if (ASIDE.test(text)) probing = false;
    else if (TITLE.test(text)) {
      const host = hostInHeader(text);
      if (host) run = begin(host);
      probing = host !== null;
    } else if (KNOWN_FAILURE.test(text) || (probing && isFailure(line, isDated))) {
      run.probes.push({ roundTrip: Number.NaN, line });
    }
  }
  return runs;
}

function isFailure({ text, time, open }: LogLine, isDated: boolean): boolean {
  const isCutOff = open && !/\D[.。]$/.test(text);
  return SENTENCE.test(text) && !isCutOff && !(isDated && Number.isNaN(time));
}

/** A line is printed when its probe ends. One that timed out was sent seconds before, soon after the line above. */
function datedProbes(roundTrip: number[], printed: number[], notes: string[]): Probes {
  const coarse = inWholeSeconds(printed);
  const ended = coarse ? spreadWithinSeconds(printed) : printed;
  const answered = (index: number): boolean => roundTrip[index] >= 0;
  const gaps = ended.map((time, index) =>
    answered(index) && answered(index - 1) ? time - ended[index - 1] : Number.NaN,
  );
  const interval = median(gaps) ?? USUAL_INTERVAL;
  const times = ended.map((time, index) => {
    const earliest = ended[index - 1] ?? Number.NEGATIVE_INFINITY;
    if (answered(index)) return Math.max(Math.min(earliest, time), time - (coarse ? 0 : roundTrip[index]));
    return index > 0 && time - earliest < 60_000 ? Math.min(time, earliest + interval) : time;
  });
  return { kind: 'roundTrips', sentAt: withoutPauses(times, notes), roundTrip, notes };
}

export const windowsPing: Format = {
  name: 'Windows ping',
  fits: (opening) =>
    logOf(opening).some(
      ({ text }) => roundTripOf(text) !== null || totalsOf(text) || /^request timed out\.$/i.test(text),
    ),
  read(lines, { target }) {
    const notes: string[] = [];
    const runs = ofTarget(runsOf(logOf(lines), notes), ({ host }) => host, target);
    const doubted = runs
      .flatMap(({ probes, confirmed }) => probes.slice(confirmed))
      .find(({ roundTrip, line }) => Number.isNaN(roundTrip) && !KNOWN_FAILURE.test(line.text))?.line;
    if (doubted)
      notes.push(`Line ${doubted.number} ("${doubted.text.slice(0, 60)}") and its like count as lost probes.`);
    const probes = runs.flatMap((run) => run.probes);
    const roundTrip = probes.map((probe) => probe.roundTrip);
    const printed = probes.map(({ line }) => line.time);
    return printed.some(Number.isNaN) ? evenProbes(roundTrip, notes) : datedProbes(roundTrip, printed, notes);
  },
};
