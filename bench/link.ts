// What the link model costs per packet, and how reading a recording grows with its length.
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Link, type LinkKind, loadRecording, type NetworkSetting, resolveNetwork } from '../netem/index.ts';

const PACKETS = 1_000_000;
const ROWS = 1_000_000;
/** Ten times the rows may take this many times as long. */
const MOST_GROWTH = 20;

/** CPU time, which other work on the host disturbs less than the clock. */
function cpuMs(work: () => void): number {
  const before = process.cpuUsage();
  work();
  const { user, system } = process.cpuUsage(before);
  return (user + system) / 1000;
}

function nanosecondsPerPacket(network: NetworkSetting, kind: LinkKind): number {
  const base = resolveNetwork(network, { baseDir: '.' }).spec;
  const link = new Link({ base, changes: [], seed: 1, traceShift: 0, measureFrom: 0, measureTo: 16 * PACKETS }, kind);
  link.impair();
  link.start(0);
  const ms = cpuMs(() => {
    for (let packet = 0; packet < PACKETS; packet++) link.up.send(16 * packet, 64);
  });
  return (ms * 1e6) / PACKETS;
}

const formats: Record<string, [header: string, row: (index: number) => string]> = {
  table: ['seq,time_ms,rtt_ms', (index) => `${index},${1.7e12 + 50 * index},${20 + (index % 97) / 4}`],
  quoted: ['"time (ms)";"rtt (ms)"', (index) => `"${50 * index}";"${20 + (index % 97)},5"`],
  ping: ['', (index) => `64 bytes from 192.0.2.1: icmp_seq=${(index + 1) % 65_536} ttl=64 time=${index % 97}.5 ms`],
  mahimahi: ['', (index) => String(2 * index)],
};

function loadingMs(folder: string, format: string, rows: number): number {
  const [header, row] = formats[format];
  const file = join(folder, `${format}-${rows}.txt`);
  writeFileSync(file, `${header}\n${Array.from({ length: rows }, (_, index) => row(index)).join('\n')}`);
  return cpuMs(() => loadRecording(file));
}

const plain = { rtt: '80ms', jitter: '5ms', loss: '1%' };
const links: [NetworkSetting, LinkKind][] = [
  [plain, 'datagram'],
  [plain, 'stream'],
  [{ ...plain, burst: '200ms', rate: '2mbit' }, 'datagram'],
  [{ netem: 'delay 40ms 5ms distribution normal loss gemodel 1% 25% limit 100' }, 'datagram'],
];
for (const [network, kind] of links) {
  console.log(`${nanosecondsPerPacket(network, kind).toFixed(0)} ns per packet: ${kind} ${JSON.stringify(network)}`);
}

const folder = mkdtempSync(join(tmpdir(), 'zerolag-bench-'));
try {
  for (const format of Object.keys(formats)) {
    const [tenth, whole] = [ROWS / 10, ROWS].map((rows) => loadingMs(folder, format, rows));
    const growth = whole / tenth;
    const seconds = (whole / 1000).toFixed(1);
    console.log(
      `${seconds} s for a million rows of ${format}: ${growth.toFixed(1)} times a tenth (at most ${MOST_GROWTH})`,
    );
    if (growth > MOST_GROWTH) process.exitCode = 1;
  }
} finally {
  rmSync(folder, { recursive: true });
}
