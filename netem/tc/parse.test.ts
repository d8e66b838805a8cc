import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { netemArguments, netemObstacle, SettingError } from '../index.ts';
import { hasOutsideData, outsideData, planOf, resolved, temporaryFile } from '../link.fixture.ts';
import { parseNetem } from './parse.ts';

const specOf = (text) => parseNetem(text).spec;
const warningsOf = (netem) => resolved({ netem }).warnings.join('\n');

describe("netem's language", () => {
  test('a pasted command means the same as its arguments', () => {
    const pasted = 'sudo tc qdisc add dev eth0 root handle 1: netem \\\n  delay 50ms 10ms \\\r\n loss 1%\n';
    expect(specOf(pasted)).toEqual(specOf('delay 50ms 10ms loss 1%'));
    expect(specOf(pasted)).toMatchObject({ delay: 50, jitter: 10, loss: { share: 0.01 } });
  });

  test.each([
    'netem delay 45ms 6ms loss 1.5% limit 1000',
    'dev eth0 root netem delay 45ms 6ms\nloss 1.5% limit 1000',
    'qdisc netem 8003: root refcnt 2 limit 1000 delay 45ms  6ms loss 1.5%',
    '$ tc -d qdisc show dev eth0\nqdisc netem 8003: dev eth0 root refcnt 2 limit 1000 delay 45ms  6ms loss 1.5%',
    '# tc qdisc replace dev eth0 root netem limit 1000 delay 45ms 6ms loss 1.5%',
    'ip netns exec a /sbin/tc qdisc add dev eth0 root netem limit 1000 delay 45ms 6ms loss 1.5%; # a bad day',
    `#!/bin/sh
     # tc qdisc add dev eth0 root netem delay 1s
     sudo tc qdisc del dev eth0 root 2>/dev/null || true
     sudo tc qdisc add dev eth0 root netem limit 1000 delay 45ms 6ms loss 1.5%`,
  ])('%j is read whole', (text) => {
    expect(specOf(text)).toEqual(specOf('limit 1000 delay 45ms 6ms loss 1.5%'));
  });

  test.each([
    ['loss gemodel p 1% r 10% 1-h 70% 1-k 0.1%', 'loss gemodel 1% 10% 70% 0.1%'],
    ['loss state p13 1% p31 9% p32 2% p23 50% p14 3%', 'loss state 1% 9% 2% 50% 3%'],
    ['rate 1Mbit cellsize 48 celloverhead 5', 'rate 1mbit 0 48 5'],
  ])('the labels in "%s" are those of tc qdisc show', (shown, typed) => {
    expect(specOf(shown)).toEqual(specOf(typed));
  });

  test('a time with no unit is refused', () => {
    expect(() => specOf('delay 100')).toThrow(/no unit.*100ms/);
  });

  test('mbps is megabytes, with a warning', () => {
    expect(specOf('rate 1mbps').rate.bitsPerSecond).toBe(8e6);
    expect(warningsOf('rate 1mbps')).toContain('8 Mbit/s');
    expect(resolved({ rate: '1Mbps' }).warnings).toEqual([expect.stringContaining('write 1mbit')]);
  });

  test.each([
    ['loss 1% 25%', 'to about 0%'],
    ['loss 10% 25%', /to 1\.7\d%/],
    ['loss 0.02', 'means 0.02%'],
    ['loss gemodel 1%', 'not in bursts'],
    ['loss gemodel 1% 10% 70% 0.1%', /6\.45%.*10 packets/],
    ['loss state 5% 10% 1% 1%', 'loses 25%'],
    ['delay 1s limit 1000', 'above 1000 packets/s'],
    ['delay 50ms 30ms rate 1mbit', 'no longer reorders'],
    ['delay 50ms 10ms 25%', 'next to no effect'],
    ['delay 10ms delay 20ms', 'twice'],
    ['tc qdisc add dev a parent 1:5 netem delay 10ms', 'parent 1:5'],
    ['delay 10ms seed 42', 'seed is ignored'],
  ])('"%s" is a trap, and gets a warning', (text, warning) => {
    expect(warningsOf(text)).toMatch(warning);
  });

  test('plain settings get no warning', () => {
    expect(warningsOf('delay 50ms 10ms distribution normal loss 1% duplicate 1% slot 1ms 5ms')).toBe('');
  });

  test.each([
    ['dealy 5ms', 'Use one of'],
    ['DELAY 5ms', 'Did you mean "delay"'],
    ['delay 50ms jitter 5ms', 'second value of delay'],
    ['loss 1 %', 'no space'],
    ['delay 50ms; reboot', 'not a unit'],
    ['slot 5ms 1ms', 'MIN MAX'],
    ['tc qdisc add dev eth0 root tbf rate 1mbit', 'does not set up netem'],
    ['tc qdisc add dev a root netem delay 1ms\ntc qdisc add dev b root netem delay 2ms', 'more than one'],
    ['tc qdisc add dev a root netem delay 1ms tc qdisc add dev b root netem delay 2ms', 'more than one'],
    [
      'tc class add dev eth0 parent 1: classid 1:5 htb rate 24kbit\ntc qdisc add dev eth0 parent 1:5 netem delay 35ms',
      /htb rate 24kbit.*add it there/,
    ],
    ['tc qdisc add dev a root netem delay 1ms && tc filter add dev a parent 1: u32', 'its filter cannot'],
    ['qdisc netem 1: root limit 1000 delay 5ms\nqdisc tbf 2: parent 1:1 rate 1Mbit', 'its tbf cannot'],
    ['loss 5% netem delay 1ms', 'no option "netem"'],
    ['loss 5% tc qdisc add dev a root netem delay 1ms', '"loss 5%" stands before'],
    ['wondershaper eth0 512\ntc qdisc add dev a root netem delay 1ms', '"wondershaper eth0 512" stands before'],
    ['tc qdisc add dev a root rate 1mbit netem delay 1ms', 'its rate cannot'],
    ['tc qdisc add dev a root netem delay 1ms; tc qdisc del dev a root', 'away again'],
    ['qdisc netem 1: root limit 1000 delay 5ms\n Sent 0 bytes 0 pkt', 'Leave out the statistics'],
  ])('"%s" is refused with a remedy', (text, remedy) => {
    expect(() => specOf(text)).toThrow(remedy);
  });
});

test.skipIf(!hasOutsideData)('the parser agrees with a real tc', () => {
  const refusedHere = ['delay 100', 'delay 50ms 10', 'delay 50ms 10ms distribution experimental'];
  const newer = { 'delay 50ms seed 42': 'limit 1000 delay 50ms' };
  const rows = readFileSync(join(outsideData, 'netem/tc-parse.tsv'), 'utf8').trim().split('\n').slice(1);
  expect(rows).toHaveLength(60);
  for (const [text, result, shown] of rows.map((row) => row.split('\t'))) {
    if (refusedHere.includes(text) || (result === 'rejected' && !newer[text])) {
      expect(() => specOf(text), text).toThrow(SettingError);
      continue;
    }
    // tc leaves out the table, and rounds to its ticks and to whole kbit/s.
    const exact = (newer[text] ?? shown).replace('99us', '100us').replace('1048Kbit', '1048576bit');
    const spec = specOf(text);
    expect({ ...spec, limit: spec.limit ?? 1000, distribution: 'uniform' }, text).toEqual(specOf(exact));
  }
});

describe('the arguments for tc', () => {
  test.each([
    'delay 0.0015ms 1ns 25% distribution paretonormal',
    'delay 30ms reorder 25% 50% gap 5 duplicate 3% 1% corrupt 0.0000001%',
    'loss 1% 25% ecn',
    'loss gemodel 1% 10% 70% 0.1%',
    'loss state 5% 10% 1% 1% 0.5%',
    'rate 1.5mibit -14 48 5',
    'slot 800us 10ms packets 32 bytes 64k',
    'slot distribution pareto 5ms 1ms',
  ])('read back as "%s"', (text) => {
    const spec = specOf(`${text} limit 77`);
    expect(specOf(netemArguments(spec).join(' '))).toEqual(spec);
  });

  test('name every option that a change would keep', () => {
    expect(netemArguments(resolved(undefined).spec.up).join(' ')).toBe(
      'limit 100000 delay 0ms 0ms 0% loss random 0% 0% duplicate 0% 0% corrupt 0% 0% reorder 0% 0% gap 0 rate 0bit slot 0ms 0ms',
    );
  });

  test("leave room for a long delay, unless the limit is the user's", () => {
    const limit = (text) => specOf(netemArguments(specOf(text)).join(' ')).limit;
    expect(limit('delay 1s')).toBeGreaterThan(2000 * 10);
    expect(limit('delay 1s limit 50')).toBe(50);
  });

  test('keep order by a rate', () => {
    const { up } = resolved({ rtt: '100ms', jitter: '30ms', ordered: true }).spec;
    expect(specOf(netemArguments(up).join(' ')).rate.bitsPerSecond).toBeGreaterThan(1e10);
  });

  test('cannot express recordings, timed bursts, or a table or ecn that is taken away', () => {
    const normal = { netem: 'delay 50ms 10ms distribution normal' };
    expect(netemObstacle(resolved({ trace: temporaryFile('rtt_ms\n20\n') }).spec)).toContain('recording');
    expect(netemObstacle(planOf('4g', { events: [[1, 2, { loss: '5%', burst: '1s' }]] }))).toContain('bursts');
    expect(netemObstacle(planOf(normal, { events: [[1, 2, 'wifi']] }))).toContain('distribution');
    expect(netemObstacle(planOf({ netem: 'loss 1% ecn' }, { events: [[1, 2, { loss: '5%' }]] }))).toContain('ecn');
    expect(netemObstacle(planOf(normal, { events: [[1, 2, { loss: '100%' }]] }))).toBeNull();
  });
});
