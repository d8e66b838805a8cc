import type { Command } from 'commander';
import {
  formatDuration,
  formatRate,
  formatShare,
  loadRecording,
  meanBitsPerSecond,
  type Recording,
} from '../../../netem/index.ts';
import { asInput } from '../../plan/as-input.ts';

interface Options {
  json?: boolean;
  column?: string;
  target?: string;
}

function figuresOf(recording: Recording): Record<string, unknown> {
  const { kind, format, period } = recording;
  const common = { kind, format, duration: period, durationMs: period };
  if (kind === 'capacity') {
    return { ...common, meanMbit: meanBitsPerSecond(recording) / 1e6, longestGap: recording.longestGap };
  }
  const { sentAt, lost, rtt, notes } = recording;
  const { min = null, p50 = null, p95 = null, max = null } = rtt ?? {};
  return { ...common, sent: sentAt.length, lost, rttMin: min, rttP50: p50, rttP95: p95, rttMax: max, notes };
}

function summaryOf(recording: Recording, file: string, { column, target }: Options): string[] {
  const length = formatDuration(Math.round(recording.period));
  if (recording.kind === 'capacity') {
    return [
      `${recording.name}: a capacity trace of ${length}`,
      `Mean capacity  ${formatRate(meanBitsPerSecond(recording))}`,
      `Longest gap    ${formatDuration(recording.longestGap)}`,
      `Replay with    network: { trace: { down: ${JSON.stringify(file)} }, rtt: 40ms }`,
    ];
  }
  const { sentAt, roundTrip, lost, rtt, notes } = recording;
  const figures = Object.entries(rtt ?? {}).map(([name, ms]) => `${name} ${formatDuration(ms)}`);
  const at = (probe: number): string => `at ${(sentAt[probe] / 1000).toFixed(1)}s`;
  const settings = Object.entries({ trace: file, column, target }).filter(([, value]) => value !== undefined);
  return [
    `${recording.name}: ${sentAt.length} probes in ${length}`,
    `Read as      ${recording.format}${recording.upward ? ", with each direction's delay" : ''}`,
    `Lost         ${lost} (${formatShare(lost / sentAt.length)})${lost > 0 ? `, the first ${at(roundTrip.findIndex(Number.isNaN))}` : ''}`,
    `Round trip   ${rtt ? `${figures.join(', ')} ${at(roundTrip.indexOf(rtt.max))}` : 'no probe was answered'}`,
    `Replay with  network: { ${settings.map(([key, value]) => `${key}: ${JSON.stringify(value)}`).join(', ')} }`,
    ...notes,
  ];
}

export function define(command: Command): void {
  command
    .description('Summarise a recording: ping, fping, irtt, Test-Connection, PingPlotter, a table or a Mahimahi trace')
    .argument('<file>', 'the recording')
    .option('--column <name>', "the name or number of a table's column of round trips")
    .option('--target <name>', 'one host, where the recording has several')
    .option('--json', 'print the figures as JSON, with times in ms')
    .addHelpText('after', '\nExample:\n  ping -D -i 0.2 -c 300 game.example.com > ping.txt\n  zerolag trace ping.txt')
    .action((file: string, options: Options) => {
      const recording = asInput(() => loadRecording(file, options));
      console.log(
        options.json ? JSON.stringify(figuresOf(recording), null, 2) : summaryOf(recording, file, options).join('\n'),
      );
    });
}
