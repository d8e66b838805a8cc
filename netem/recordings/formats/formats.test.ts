import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { describe, expect, test } from 'vitest';
import { loadRecording } from '../../index.ts';
import { resolved, startedLink, temporaryFile } from '../../link.fixture.ts';

const LOST = Number.NaN;
const sample = (name) => fileURLToPath(new URL(`../../../test/samples/recordings/${name}`, import.meta.url));
const textOf = (name) => readFileSync(sample(name), 'utf8');
const load = (content, choice) => loadRecording(temporaryFile(content), choice);
const probesOf = ({ sentAt, roundTrip }) => [[...sentAt], [...roundTrip]];
const figuresOf = ({ format, sentAt, lost, period, rtt }) => ({ format, sent: sentAt.length, lost, period, ...rtt });
const unix = (number, ms, host = '192.0.2.7') => `64 bytes from ${host}: icmp_seq=${number} ttl=57 time=${ms} ms`;
const windows = (ms, host = '192.0.2.7') => `Reply from ${host}: bytes=32 time=${ms}ms TTL=57`;

describe('each format', () => {
  test.each([
    ['dated-ping.txt', { format: 'ping', sent: 20, lost: 5, period: 4000 }],
    ['dated-ping-two-runs.txt', { sent: 40, lost: 4, period: 8000, max: 304 }],
    ['dated-ping-all-lost.txt', { sent: 20, lost: 20, period: 4000 }],
    ['cut-last-line.txt', { sent: 5, lost: 0 }],
    ['irtt.txt', { format: 'irtt', sent: 40, lost: 4, min: 74.22, p50: 83.1, max: 93.21 }],
    ['irtt.json', { format: 'irtt JSON', sent: 40, lost: 4, min: 74.219, p50: 83.1, max: 93.212 }],
  ])('%s gives its true figures', (name, figures) => {
    expect(figuresOf(loadRecording(sample(name)))).toMatchObject(figures);
  });

  test.each([
    ['dated-windows-ping.txt', 17_000],
    ['dated-windows-ping-interrupted.txt', 17_000],
    ['test-connection-table.txt', 9000],
    ['test-connection-export.csv', 9000],
    ['test-connection-selected.csv', 9000],
    ['fping.txt', 1800],
    ['pingplotter.csv', 22_000],
  ])('%s gives the same ten probes, the last at %d ms', (name, last) => {
    const { roundTrip, sentAt } = loadRecording(sample(name));
    expect([[...roundTrip], sentAt[9]]).toEqual([[31, 33, 30, LOST, LOST, 35, 90, 32, 31, 30], last]);
  });

  test.each([
    [textOf('tracert.txt'), /tracert: a route's hops.*Record with `ping/],
    [textOf('winmtr.txt'), "WinMTR's report: a summary"],
    [textOf('wireshark.csv'), "Wireshark's export"],
    [
      'HOST: a   Loss%   Snt   Last   Avg  Best  Wrst StDev\n  1.|-- b  0.0%  10  0.1  0.1  0.1  0.1  0.0\n',
      "mtr's report",
    ],
    ['20:15:00.1 IP 192.0.2.1 > 192.0.2.7: ICMP echo request, id 1, seq 1, length 64\n', 'tcpdump'],
    ['{"pings": [20, 21]}', "not irtt's"],
    ['Probing 192.0.2.7:80/tcp - No response - time=2001.2ms\n'.repeat(2), 'it begins "Probing'],
    ['--- a ping statistics ---\n3 packets transmitted, 3 received, 0% packet loss, time 2003ms\n', 'a summary'],
    ['a.example : xmt/rcv/%loss = 4/4/0%, min/avg/max = 1.0/2.0/3.0\n', 'a summary'],
    ['64 bytes from a: icmp_seq=1 ttl=64\n', 'a reply with no time'],
  ])('what is no recording is refused by name (%#)', (content, cause) => {
    expect(() => load(content)).toThrow(cause);
  });

  test.each([
    ['dated-ping.txt', /.*icmp_seq=3 .*\n/, /counts 20 probes and 15 replies.* show 20 and 14/],
    ['fping.txt', /.*\[2\].*\n/, /counts 10 probes and 8 replies.* show 10 and 7/],
    ['irtt.txt', /seq=3 .*\n/, /counts 40 probes and 36 replies.* show 40 and 35/],
    ['irtt.json', /(?<="packets_received": 3)6/, /count 40 probes and 3 replies.* show 40 and 36/],
  ])('%s is checked against its own totals', (name, cut, cause) => {
    expect(() => load(textOf(name).replace(cut, ''))).toThrow(cause);
  });

  test.each([
    `${unix(1, 20)}\n${unix(2, 30)}\n64 bytes from 192.0.2.7: icmp_seq=3 tt`,
    `Warning: the route changed.\nPinging 192.0.2.7 with 32 bytes of data:\n${windows(20)}\n${windows(30)}\nReply from 192.0.`,
    `ping: Warning: 192.0.2.1 allows an interval < 2 ms\nPING a (192.0.2.7) 56(84) bytes of data.\n${unix(1, 20)}\n${unix(2, 30)}`,
    `Pinging a [192.0.2.7] with 32 bytes of data:\n${windows(20)}\n${windows(30)}\n*********\nTranscript ended.\n`,
    'time_s,rtt_ms\n0,20\n1,30\n2',
    'a.example : 20.0 30.0\n',
    `${unix(1, 20)}\n${unix(1, 30)}\n`,
    'Source  Destination  IPV4Address  Bytes  Time(ms)\n------  -----------\nPC  a  192.0.2.7  32  20\nPC  a  192.0.2.7  32  30\n',
    'Host Information\n1,a,192.0.2.7\nSample Information\n20:15:00,20\n20:15:01,N/A\n20:15:02,30\n',
  ])('no loss is invented, and no probe dropped (%#)', (content) => {
    expect([...load(content).roundTrip]).toEqual([20, 30]);
  });
});

describe('a date in front of each line', () => {
  // Each is 2 s before and 3 s after a midnight or a noon.
  const DATES = [
    ['[2026-03-09 23:59:58] ', '[2026-03-10 00:00:03] '],
    ['2026-03-09T23:59:58+01:00 ', '2026-03-09T23:00:03Z '],
    ['3/9/2026 11:59:58 PM - ', '3/10/2026 12:00:03 AM - '],
    ['09.03.2026 23:59:58: ', '10.03.2026 00:00:03: '],
    ['9.3.2026 23.59.58 - ', '10.3.2026 0.00.03 - '],
    ['Mon Mar  9 23:59:58 CET 2026: ', 'Tue Mar 10 00:00:03 CET 2026: '],
    ['Mo 9. Mär 23:59:58 CET 2026 ', 'Di 10. Mär 00:00:03 CET 2026 '],
    ['Dec 31 23:59:58 ', 'Jan 01 00:00:03 '],
    ['2026/3/9 上午 11:59:58 - ', '2026/3/9 下午 12:00:03 - '],
    ['20260309_235958 | ', '20260310_000003 | '],
    ['23:59:58 ', '00:00:03 '],
    ['1773087298 ', '1773087303 '],
  ];

  test.each(DATES)('%s gives the times', (first, second) => {
    const expected = [
      [0, 5000],
      [20, 30],
    ];
    const footer = `${second}--- a ping statistics ---\n${second}2 packets transmitted, 2 received, 0% packet loss`;
    expect(probesOf(load(`${first}${unix(1, 20)}\n${second}${unix(2, 30)}\n${footer}`))).toEqual(expected);
    expect(probesOf(load(`${first}\n${first}${windows(20)}\n${second}${windows(30)}\n${second}\n`))).toEqual(expected);
  });

  test('is not found in an address', () => {
    const { roundTrip, notes } = load(
      'Antwort von 2001:db8:12:34::1: Zeit=11ms\nAntwort von 2001:db8:12:34::1: Zeit=12ms',
    );
    expect([[...roundTrip], notes]).toEqual([[11, 12], [expect.stringContaining('1 s apart')]]);
  });

  test('makes two timeouts on Windows an outage of ten seconds', () => {
    expect([...loadRecording(sample('dated-windows-ping.txt')).sentAt.slice(2, 6)]).toEqual([2000, 3000, 8000, 13_000]);
  });

  test('places runs of one probe, and closes a long pause', () => {
    const log = ['20:15:00', '20:15:05', '20:15:10', '23:00:00'].map((time) => `${time} ${unix(1, 20)}`).join('\n');
    expect([...load(log).sentAt]).toEqual([0, 5000, 10_000, 15_000]);
  });
});

describe('several hosts', () => {
  test('are refused by name, until one is chosen', () => {
    const trace = sample('two-hosts.csv');
    expect(() => loadRecording(trace)).toThrow(/router, game-server.*--target/);
    expect(() => loadRecording(trace, { target: 'game' })).toThrow('Choose one of: router, game-server');
    expect(loadRecording(trace, { target: 'game-server' }).rtt.p50).toBe(84.5);
    expect(resolved({ trace, target: 'router' }).spec.up.delay).toBe(0.75);
    expect(() => resolved({ rtt: '5ms', target: 'router' })).toThrow('Add a trace');
  });

  test.each([
    `PING a (192.0.2.1) 56(84) bytes of data.\n${unix(1, 2)}\nPING b (192.0.2.7) 56(84) bytes of data.\n${unix(1, 80)}`,
    `${unix(1, 2, '192.0.2.1')}\n${unix(1, 80)}\n${unix(2, 2, '192.0.2.1')}`,
    `${windows(2, '192.0.2.1')}\n${windows(80)}`,
    '192.0.2.1 : [0], 64 bytes, 2.0 ms (2.0 avg, 0% loss)\n192.0.2.7 : [0], 64 bytes, 80.0 ms (80.0 avg, 0% loss)',
  ])('are never blended (%#)', (content) => {
    expect(() => load(content)).toThrow('2 hosts');
    expect([...load(content, { target: '192.0.2.7' }).roundTrip]).toEqual([80]);
  });

  test("PingPlotter's other hops can be chosen", () => {
    for (const target of ['1', 'router.example'])
      expect(loadRecording(sample('pingplotter.csv'), { target }).rtt.max).toBe(1.9);
  });
});

describe('a column', () => {
  test('is chosen by its name or number', () => {
    const table = 'time_s,min_rtt_ms,max_rtt_ms,Antwortzeit (ms)\n0,20,30,40\n';
    expect(() => load(table)).toThrow(/Both "min_rtt_ms" and "max_rtt_ms".*--column/);
    expect(['MAX_RTT_MS', 'antwortzeit', '2'].map((column) => load(table, { column }).rtt.min)).toEqual([30, 40, 20]);
    expect(() => load(table, { column: 'mean' })).toThrow(/time_s, min_rtt_ms.* is "mean"/);
    expect(resolved({ trace: temporaryFile(table), column: 3 }).spec.down.delay).toBe(15);
  });

  test('is refused for a format that has none', () => {
    expect(() => loadRecording(sample('fping.txt'), { column: 'rtt' })).toThrow('no columns');
  });
});

describe("irtt's delay in each direction", () => {
  const delaysAt = (trace, time) => {
    const { up, down } = startedLink({ trace });
    return [up, down].map((direction) => direction.send(time, 64)[0] - time);
  };

  test.each(['irtt.json', 'irtt.txt'])('is replayed from %s', (name) => {
    expect(delaysAt(sample(name), 150)).toEqual([expect.closeTo(36.33, 1), expect.closeTo(43.43, 1)]);
    expect(delaysAt(sample(name), 450)).toEqual([expect.closeTo(47.64, 1), expect.closeTo(36.56, 1)]);
  });

  test('keeps its changes where the clocks disagree', () => {
    const log = 'seq=0 rtt=900µs rd=-1.9995s sd=2.0004s ipdv=n/a\nseq=1 rtt=30.9ms rd=-1.9795s sd=2.0104s ipdv=30ms\n';
    expect(delaysAt(temporaryFile(log), 1500)).toEqual([expect.closeTo(10.45), expect.closeTo(20.45)]);
    expect(load(log).notes).toContainEqual(expect.stringContaining('clocks disagree'));
  });
});
