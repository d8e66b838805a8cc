// Files that people take for recordings, and that hold no probes of one host over time.
import type { SettingError } from '../../setting-error.ts';
import { noProbe } from '../reading.ts';

const HOPS = "a route's hops, not one host over time";
const SUMMARY = "a summary of a route's hops, with no line for each probe";
const PACKETS = 'a list of packets, not of round trips';

const LOOKALIKES: [shape: RegExp, what: string][] = [
  [/WinMTR statistics|Sent\W+Recv\W+Best\W+Avrg/i, `WinMTR's report: ${SUMMARY}`],
  [/Loss%\W+Snt\b|"hubs"\s*:/i, `mtr's report: ${SUMMARY}`],
  [/Lost\/Sent = Pct/i, `pathping's report: ${SUMMARY}`],
  [/^\W*hop\b.*\b(?:avg|pl%)/im, `a report on a route: ${SUMMARY}`],
  [
    /^\s*(?:traceroute6? to |tracing route to )|^\s*\d+\s+(?:\S+\s+(?:\(\S+\)\s+)?)?(?:<?[\d.]+ ms\s+){2}<?[\d.]+ ms/im,
    `the output of traceroute or tracert: ${HOPS}`,
  ],
  [/^\s*\d+\??:\s+\[LOCALHOST\]/m, `the output of tracepath: ${HOPS}`],
  [/\bSource\W+Destination\W+Protocol\b|Echo \(ping\) re/i, `Wireshark's export: ${PACKETS}`],
  [/\bIP6? \S+ > \S+: /, `the output of tcpdump: ${PACKETS}`],
  [/\bInterval\s+Transfer\s+(?:Bitrate|Bandwidth)/i, 'the output of iperf, which measures throughput'],
  [/^\s*Download:\s+[\d.]+ [MKG]b/im, 'a speed test, which has one figure for the round trip'],
  [/^\S+ is (?:alive|unreachable)\b/m, 'the output of fping without -c or -l, which has one probe for each host'],
  [/^\s*<(?:!doctype|html|\?xml)/i, 'a web page or XML'],
  [/^\s*(?:\{\s*"|\[\s*[{[])/, "JSON, but not irtt's"],
];

/** The refusal that names what a file is; null if it is none of these. */
export function lookalike(opening: string[]): SettingError | null {
  const text = opening.map((line) => line.slice(0, 300)).join('\n');
  const what = LOOKALIKES.find(([shape]) => shape.test(text))?.[1];
  return what ? noProbe(`This looks like ${what}.`) : null;
}
