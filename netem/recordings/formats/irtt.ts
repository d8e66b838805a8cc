import { z } from 'zod';
import { SettingError } from '../../setting-error.ts';
import { toMicroseconds } from '../../tables/column.ts';
import { millisecondsPer } from '../../tables/header.ts';
import { logOf, numberOf } from '../log.ts';
import { type Format, type Host, ofTarget, onlyTotals } from '../reading.ts';
import { probesOfRuns, Run } from '../runs.ts';

const REPLY = /^seq=(\d+)\s+rtt=(\S+)\s+(?:rd=\S+\s+)?(?:sd=(\S+)\s+)?ipdv=/i;
const CONNECTING = /^\[Connecting\]\s+connecting\s+to\s+(\S+)/i;
const DURATION = /^duration:\s+(\S+)\s+\(wait\s+(\S+)\)/i;
const TOTALS = /^packets\s+sent\/received:\s+(\d+)\/(\d+)/i;
const LONG_UNITS: Record<string, number> = { h: 3_600_000, m: 60_000 };

/** Go's durations, such as `79.76ms`, `197µs` and `1m0.2s`, in ms. A wrong code page garbles the µ. */
function durationOf(text: string): number {
  const parts = [...text.toLowerCase().matchAll(/([\d.,]+)([^\d.,]+)/g)].map(([, digits, written]) => {
    const unit = written.replace(/^[^ -~]+/, 'u');
    return numberOf(digits) * (LONG_UNITS[unit] ?? millisecondsPer(unit) ?? Number.NaN);
  });
  const ms = parts.length > 0 ? parts.reduce((a, b) => a + b) : Number.NaN;
  if (Number.isNaN(ms)) throw new SettingError(`"${text}" is none of irtt's durations. Mend or remove its line.`);
  return toMicroseconds(text.startsWith('-') ? -ms : ms);
}

function hostOf(address: string): Host {
  return [address.replace(/^\[(.*)\]:\d+$|^([^:]*):\d+$/, '$1$2'), address];
}

export const irttText: Format = {
  name: 'irtt',
  fits: (opening) => logOf(opening).some(({ text }) => REPLY.test(text) || CONNECTING.test(text)),
  read(lines, { target }) {
    const runs: Run[] = [];
    const current = (): Run => runs.at(-1) ?? runs[runs.push(new Run([], null)) - 1];
    let duration: number | undefined;
    for (const { text, time, number: line } of logOf(lines)) {
      const [, number, roundTrip, upward] = REPLY.exec(text) ?? [];
      const [, address] = CONNECTING.exec(text) ?? [];
      const [, whole, wait] = DURATION.exec(text) ?? [];
      const [, sent, received] = TOTALS.exec(text) ?? [];
      if (address) runs.push(new Run(hostOf(address), 0));
      else if (whole) duration = durationOf(whole) - durationOf(wait);
      else if (sent) current().totals = { sent: Number(sent), received: Number(received), duration, line };
      else if (number) {
        if (current().hasReply(Number(number))) runs.push(new Run([], 0));
        const reply = { roundTrip: durationOf(roundTrip), time, upward: upward ? durationOf(upward) : Number.NaN };
        current().add(Number(number), reply);
      }
    }
    return probesOfRuns(runs, target);
  },
};

/** Times are in ns. */
const resultSchema = z.object({
  config: z.object({ remote_address: z.string() }).optional(),
  stats: z.object({ packets_sent: z.number(), packets_received: z.number() }).optional(),
  round_trips: z
    .array(
      z.object({
        timestamps: z.object({
          client: z.object({ send: z.union([z.object({ monotonic: z.number() }), z.object({ wall: z.number() })]) }),
        }),
        lost: z.coerce.string(),
        delay: z.object({ rtt: z.number().nonnegative(), send: z.number() }).partial(),
      }),
    )
    .nullish(),
});

function resultOf(lines: string[]): z.infer<typeof resultSchema> {
  try {
    return resultSchema.parse(JSON.parse(lines.join('\n')));
  } catch (error) {
    const [issue] = error instanceof z.ZodError ? error.issues : [];
    const cause = issue ? `${issue.path.join('.')}: ${issue.message}` : (error as Error).message.replace(/\s+/g, ' ');
    throw new SettingError(`It is not JSON as irtt writes it (${cause}). Give the whole file of \`irtt client -o\`.`);
  }
}

export const irttJson: Format = {
  name: 'irtt JSON',
  fits: (opening) => opening.some((line) => /"(?:irtt|round_trips|proto_version)"\s*:/.test(line)),
  read(lines, { target }) {
    const { config, stats, round_trips: trips } = resultOf(lines);
    ofTarget([config], () => (config ? hostOf(config.remote_address) : []), target);
    if (!trips) throw onlyTotals();
    const ms = (ns = Number.NaN): number => toMicroseconds(ns / 1e6);
    const probes = trips
      .map(({ timestamps: { client }, lost, delay }, index) => {
        if (lost === 'false' && delay.rtt === undefined) {
          throw new SettingError(
            `round_trips.${index} was not lost, but has no delay.rtt. Give the file as irtt wrote it.`,
          );
        }
        return { sent: 'monotonic' in client.send ? client.send.monotonic : client.send.wall, ...delay };
      })
      .sort((a, b) => a.sent - b.sent);
    const answered = probes.filter(({ rtt }) => rtt !== undefined).length;
    if (stats && (stats.packets_sent !== probes.length || stats.packets_received !== answered)) {
      throw new SettingError(
        `Its stats count ${stats.packets_sent} probes and ${stats.packets_received} replies, but its round_trips show ` +
          `${probes.length} and ${answered}. Give the file as irtt wrote it, or take out its stats.`,
      );
    }
    return {
      kind: 'roundTrips',
      sentAt: probes.map(({ sent }) => ms(sent - probes[0].sent)),
      roundTrip: probes.map(({ rtt }) => ms(rtt)),
      upward: probes.map(({ send }) => ms(send)),
      notes: [],
    };
  },
};
