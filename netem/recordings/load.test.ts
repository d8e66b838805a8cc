import { truncateSync, writeFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { loadRecording, meanBitsPerSecond } from '../index.ts';
import { temporaryFile } from '../link.fixture.ts';

const LOST = Number.NaN;
const load = (content) => loadRecording(temporaryFile(content));
const roundTrips = (content) => [...load(content).roundTrip];
const reply = (number, ms = 20) => `64 bytes from 192.0.2.1: icmp_seq=${number} ttl=64 time=${ms} ms\n`;
const LINUX_HEADER = 'PING 192.0.2.1 (192.0.2.1) 56(84) bytes of data.\n';

describe('ping on Unix', () => {
  test('counts gaps in the sequence as losses, with no footer', () => {
    expect(roundTrips(LINUX_HEADER + reply(2) + reply(3) + reply(6))).toEqual([LOST, 20, 20, LOST, LOST, 20]);
  });

  test('takes the last losses and the interval from the footer', () => {
    const footer =
      '\n--- 192.0.2.1 ping statistics ---\n3 packets transmitted, 1 received, 66.6667% packet loss, time 400ms\n';
    const { roundTrip, sentAt, notes } = load(LINUX_HEADER + reply(1) + footer);
    expect([[...roundTrip], [...sentAt], notes]).toEqual([[20, LOST, LOST], [0, 200, 400], []]);
  });

  test('takes the interval from time stamps', () => {
    expect([...load(`[1700000000.020] ${reply(1)}[1700000000.600] ${reply(3, 100)}`).sentAt]).toEqual([0, 250, 500]);
  });

  test('on macOS counts from 0, and a late reply makes up for its timeout', () => {
    const log = `PING a (192.0.2.1): 56 data bytes\nRequest timeout for icmp_seq 0\nRequest timeout for icmp_seq 1\n${reply(1, 1500)}`;
    expect(roundTrips(log)).toEqual([LOST, 1500]);
  });

  test('reads an excerpt, a wrap of the sequence, and one run after another', () => {
    expect(roundTrips(reply(65_534) + reply(65_535) + reply(1))).toEqual([20, 20, LOST, 20]);
    expect(roundTrips(LINUX_HEADER + reply(1, 5) + LINUX_HEADER + reply(1, 6))).toEqual([5, 6]);
  });

  test('reads coloured output', () => {
    expect(
      roundTrips(
        `${reply(1)}--- a ping statistics ---\n\x1b[32m2 packets transmitted, 1 received, 50% packet loss\x1b[0m`,
      ),
    ).toEqual([20, LOST]);
  });

  test('reads other languages', () => {
    const log =
      '64 Bytes von a: icmp_seq=1 ttl=64 Zeit=12,5 ms\nОт a icmp_seq=2 Узел недоступен\n64 字节，来自 a: icmp_seq=3 ttl=64 时间=7.25 毫秒';
    expect(roundTrips(log)).toEqual([12.5, LOST, 7.25]);
  });
});

describe('ping on Windows', () => {
  const log = (header, answer, timeout, title, counts) =>
    [
      'C:\\> ping 192.0.2.1',
      '',
      header,
      timeout,
      answer,
      timeout,
      '',
      title,
      counts,
      'Min = 14ms, Max = 14ms, Avg = 14ms',
      'C:\\>',
    ].join('\r\n');
  const english = log(
    'Pinging 192.0.2.1 with 32 bytes of data:',
    'Reply from 192.0.2.1: bytes=32 time=14ms TTL=55',
    'Reply from 192.0.2.9: Destination host unreachable.',
    'Ping statistics for 192.0.2.1:',
    'Packets: Sent = 3, Received = 3, Lost = 0 (0% loss),',
  );
  const chinese = log(
    '正在 Ping 192.0.2.1 具有 32 字节的数据:',
    '来自 192.0.2.1 的回复: 字节=32 时间=14ms TTL=55',
    '请求超时。',
    '192.0.2.1 的 Ping 统计信息:',
    '数据包: 已发送 = 3，已接收 = 1，丢失 = 2 (66% 丢失)，',
  );

  test.each([
    ['English', english],
    ['Chinese', chinese],
    ['a code page', Buffer.from(chinese.replace(/[^\s -~]/g, '\xb0\xe1'), 'latin1')],
    ["PowerShell's UTF-16", Buffer.from(`\ufeff${english}`, 'utf16le')],
  ])('reads %s', (_, content) => {
    expect(roundTrips(content)).toEqual([LOST, 14, LOST]);
  });

  test('does not take a remark for a loss', () => {
    expect(roundTrips(english.replace('TTL=55', 'TTL=55\nin the tunnel'))).toEqual([LOST, 14, LOST]);
    expect(() => load(english.replace('TTL=55', 'TTL=55\nIn the tunnel.'))).toThrow(/counts 3 probes.* show 4/);
  });
});

describe('a table', () => {
  test.each([
    'time_ms,rtt_ms\n0,20.5\n100,\n200,1400\n',
    '\ufeffTIME_MS;RTT_MS\r\n0;20,5\r\n100;\r\n200;1400\r\n;\r\n',
    'Latency, by time\n\n"RTT (ms)"\t"Time (s)"\r20.5\t7\r\rtimeout\t7.1\r1,400\t7.2',
    '# time (ms)  delay (ms)\n  0  20.5\n100  -1\n200  1400 \n',
    'seq,send_ms,recv_ms\n2,200,1600\n0,0,20.5\n0,0,90\n',
    'timestamp, rtt\n2025-01-31 23:59:59.9, 20.5 ms\n2025-02-01T00:00:00Z, lost\n2025-02-01T01:00:00.1+01:00, 1.4s\n',
    'time,rtt_us\n23:59:59.900,20500\n00:00:00.000,NaN\n00:00:00.100,1400000\n',
    'sentAt,receivedAt\n1700000000.0,1700000000.0205\n1700000000.1,0\n1700000000.2,1700000001.6\n',
    'time_ms;rtt_ms\n1.000;20,5\n1.100;\n1.200;1.400\n',
    'time_ms,rtt_ms\n"1,000",20.5\n"1,100",\n"1,200","1,400"\n',
    'tool,time_ms,rtt_ms\nping,0,20.5\nping,100,\nping,200,1400\n',
    '1700000000000 20.5\n1700000000100 -\n1700000000200 1400\n',
    'time_ms,rtt_ms\n0,20.5,ok\n100,,timed out\n200,1400,ok\n',
    'time_ms,rtt_ms\n0,20.5,57\n100,,57\n200,1400,57\n',
    'time_ms rtt_ms\n0 20.5 57 32\n100 - 0\n200 1400 58 32\n',
    '"time_ms" "rtt_ms"\n"1" 0 20.5\n"2" 100 NA\n"3" 200 1400\n',
    'time,rtt_ms\n2025/01/13 12:00:00.250,20.5\n2025/01/13 12:00:00.350,\n2025/01/13 12:00:00.450,1400\n',
    'time rtt\n13.01.2025 23:59:59.9 20.5 ms\n14.01.2025 00:00:00 lost\n14.01.2025 00:00:00.1 1400 ms\n',
    'date;time;rtt_ms\n01/02/2025;23:59:59,9;20,5\n02/02/2025;00:00:00;\n02/02/2025;00:00:00,1;1400\n',
    'time,rtt\ns,us\n0,20500\n0.1,\n0.2,1400000\n',
    '```\ntime,rtt_ms\n0 s,20.5\n0.1 s,0\n200 ms,1400\n```\n',
    'time_ms,rtt_ms,success\n0,20.5,True\n100,4000,False\n200,1400,True\n',
  ])('reads %j', (content) => {
    const { sentAt, roundTrip, period } = load(content);
    expect([[...sentAt], [...roundTrip], period]).toEqual([[0, 100, 200], [20.5, LOST, 1400], 300]);
  });

  test('with whole seconds spreads the rows that share one', () => {
    const times = ['00', '00', '01', '01', '02'].map((second) => `13.01.2025 12:00:${second};20\n`);
    expect([...load(`time;rtt_ms\n${times.join('')}`).sentAt]).toEqual([0, 500, 1000, 1500, 2000]);
  });

  test('of round trips alone says what it assumed', () => {
    expect(roundTrips('rtt_ms\nlost\n20,5\n21,25\n')).toEqual([LOST, 20.5, 21.25]);
    expect(load('31\n20\n25\n').notes).toEqual([
      expect.stringContaining('as ms'),
      expect.stringContaining('1 s apart'),
    ]);
  });

  test.each([
    ['', 'holds no probe'],
    ['time_ms,rtt_ms\n', 'holds no probe'],
    ['a,b\n1,2\n', 'None of the columns a, b is a round trip'],
    ['time_ms,rtt_ms\n0,20\n100,fast\n', 'Line 3: "fast" in the column rtt_ms'],
    ['time_ms,rtt_ms\n0,20,5\n', 'Line 2 has 3 values for 2 columns'],
    ['time_ms;rtt_ms\n0;1,234\n', 'decimal mark or a thousands mark'],
    ['time_ms;rtt_ms\n0;20\n1.000;20\n', 'decimal mark or a thousands mark'],
    ['time,rtt_ms\n45688.41667,20\n45688.41668,20\n', 'count days'],
    ['time_ms,rtt\n0,0.04\n', 'seconds or in ms'],
    ['time,rtt_ms\n0,20\n10,20\n', 'seconds or in ms'],
    ['time,rtt_ms\n01/02/2025 10:00,20\n', 'is not a time'],
    ['time_s,rtt_ms\n0,20\n#DIV/0!,21\n2,22\n', 'Line 3: "#DIV/0!"'],
    ['time_ms,rtt_ms\n1.7E+12,20\n1.7E+12,21\n1.7E+12,22\n', 'all their digits'],
    ['send_ms recv_ms rtt_ms speed\n0 20 20 5\n100 130 5\n', 'Line 3 lacks a value'],
    ['seq,time_ms,rtt_ms\n1,0,20\n2,100,20\n1,200,20\n', 'starts the count again'],
    [Buffer.from('PK\x03\x04\0\0'), 'not UTF-8 text'],
  ])('refuses %j with the cause', (content, cause) => {
    expect(() => load(content)).toThrow(cause);
  });
});

describe('a Mahimahi trace', () => {
  test('has its mean capacity, whatever its line ends', () => {
    expect(meanBitsPerSecond(load('1\n'))).toBe(12e6);
    expect(meanBitsPerSecond(load('Uplink\r\n0\r\n2\r\n\r\n2\r\n8'))).toBe(6e6);
  });

  test('with a time out of order is refused, not taken for round trips', () => {
    expect(() => load([...Array(30).keys(), 3, 40].join('\n'))).toThrow('Line 31');
  });
});

describe('any recording', () => {
  test('is read once, until it changes', () => {
    const file = temporaryFile('rtt_ms\n20\n');
    expect(loadRecording(file)).toBe(loadRecording(file));
    writeFileSync(file, 'rtt_ms\n300\n');
    expect(loadRecording(file).rtt.min).toBe(300);
  });

  test('is refused past the limits', () => {
    const huge = temporaryFile('');
    truncateSync(huge, 257 * 2 ** 20);
    expect(() => loadRecording(huge)).toThrow('at most 256 MiB');
    expect(() => load('1\n'.repeat(2_000_001))).toThrow('at most 2,000,000');
    expect(() => load(reply(1) + reply(4_000_000_000))).toThrow('at most 2,000,000');
  });
});
