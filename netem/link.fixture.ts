import { existsSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { onTestFinished } from 'vitest';
import { Link, overlayNetwork, resolveNetwork } from './index.ts';

export const outsideData = fileURLToPath(new URL('../../shared/data', import.meta.url));
export const hasOutsideData = existsSync(outsideData);

export const resolved = (network) => resolveNetwork(network, { baseDir: '.' });

/** `events` are `[from, to, network]`, laid over the base as an experiment's are. */
export function planOf(network, { events = [], ...rest } = {}) {
  return {
    base: resolved(network).spec,
    changes: events.map(([from, to, change]) => ({ from, to, spec: resolved(overlayNetwork(network, change)).spec })),
    seed: 1,
    traceShift: 0,
    measureFrom: 0,
    measureTo: Number.POSITIVE_INFINITY,
    ...rest,
  };
}

export function startedLink(network, { kind = 'datagram', ...options } = {}) {
  const link = new Link(planOf(network, options), kind);
  link.impair();
  link.start(0);
  return link;
}

/** Sends at a steady pace, and returns each packet with its arrivals and its first delay. */
export function sendSteadily(direction, { count, perSecond = 60, bytes = 64, from = 0 }) {
  return Array.from({ length: count }, (_, index) => {
    const sentAt = from + (index * 1000) / perSecond;
    const arrivals = [...direction.send(sentAt, bytes)];
    return { sentAt, arrivals, delay: arrivals.length > 0 ? arrivals[0] - sentAt : undefined };
  });
}

/** The share of delivered packets that arrive after one that was sent later. */
export function overtakenShare(packets) {
  const arrivals = packets.flatMap((packet) => packet.arrivals.slice(0, 1));
  let earliestLater = Number.POSITIVE_INFINITY;
  let overtaken = 0;
  for (const arrival of arrivals.reverse()) {
    if (arrival > earliestLater) overtaken++;
    earliestLater = Math.min(earliestLater, arrival);
  }
  return overtaken / arrivals.length;
}

/** The lengths of the runs of lost packets. */
export function lossRuns(packets) {
  const marks = packets.map((packet) => (packet.arrivals.length === 0 ? 'x' : ' ')).join('');
  return (marks.match(/x+/g) ?? []).map((run) => run.length);
}

export function temporaryFile(content, name = 'recording.txt') {
  const folder = mkdtempSync(join(tmpdir(), 'zerolag-netem-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  writeFileSync(join(folder, name), content);
  return join(folder, name);
}
