import { logOf, numberOf } from '../log.ts';
import type { Format } from '../reading.ts';
import { probesOfRuns, Run } from '../runs.ts';

const PROBE = /^(\S+?)\s*(?:\((\S+)\))?\s*:\s+\[(\d+)\],\s+(?:\d+\s+bytes,\s+([\d.,]+)\s+ms|timed\s+out)/i;
const TOTALS = /^(\S+?)\s*(?:\((\S+)\))?\s*:\s+xmt\/rcv\/%loss\s+=\s+(\d+)\/(\d+)\//i;
/** With `-C`, a last line has every round trip, and a dash for each loss. */
const LIST = /^([\w.:%-]{1,255})\s+:(\s[-.\d\s]+)$/;

export const fping: Format = {
  name: 'fping',
  fits(opening) {
    const texts = logOf(opening).map(({ text }) => text);
    const isLists = texts.length > 0 && opening.every((line) => line.trim() === '' || LIST.test(line.trim()));
    return isLists || texts.some((text) => PROBE.test(text) || TOTALS.test(text));
  },
  read(lines, { target }) {
    const runs: Run[] = [];
    const latest = new Map<string, Run>();
    const begin = (name: string, address?: string, countsFrom: number | null = 0): Run => {
      const run = new Run(address ? [name, address] : [name], countsFrom);
      runs.push(run);
      latest.set(name, run);
      return run;
    };
    const open = (name: string): Run | undefined => (latest.get(name)?.totals ? undefined : latest.get(name));
    for (const { text, time, number: line } of logOf(lines)) {
      const probe = PROBE.exec(text);
      const totals = probe ? null : TOTALS.exec(text);
      // A list may be longer than the part of a line that a log keeps.
      const list = probe || totals ? null : LIST.exec(lines[line - 1].trim());
      if (probe) {
        const [, name, address, count, roundTrip] = probe;
        const number = Number(count);
        const known = open(name);
        const run = known && !known.hasReply(number) ? known : begin(name, address, number <= 1 ? 0 : null);
        run.add(number, roundTrip ? { roundTrip: numberOf(roundTrip), time } : null);
      } else if (totals) {
        const [, name, address, sent, received] = totals;
        (open(name) ?? begin(name, address)).totals = { sent: Number(sent), received: Number(received), line };
      } else if (list) {
        const run = open(list[1]) ?? begin(list[1]);
        const roundTrips = list[2].trim().split(/\s+/).map(Number);
        for (const [number, roundTrip] of roundTrips.entries()) {
          run.add(number, Number.isNaN(roundTrip) ? null : { roundTrip, time: Number.NaN });
        }
        run.totals = { sent: roundTrips.length, received: roundTrips.filter(Number.isFinite).length, line };
      }
    }
    return probesOfRuns(runs, target);
  },
};
