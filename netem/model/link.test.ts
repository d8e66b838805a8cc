import { deviation, max, mean, median, min, range, variance } from 'd3-array';
import { describe, expect, test } from 'vitest';
import { Link, lossBeyondChance } from '../index.ts';
import {
  lossRuns,
  overtakenShare,
  planOf,
  resolved,
  sendSteadily,
  startedLink,
  temporaryFile,
} from '../link.fixture.ts';

const upward = (network, traffic, options) => sendSteadily(startedLink(network, options).up, traffic);
const delaysOf = (packets) => packets.map(({ delay }) => delay);
const lostShare = (packets) => mean(packets, ({ arrivals }) => Number(arrivals.length === 0));

describe('delay', () => {
  test('of 100 packets at once does not add up', () => {
    const { up } = startedLink({ netem: 'delay 100ms' });
    expect(range(100).map(() => up.send(5, 64)[0])).toEqual(range(100).map(() => 105));
  });

  test('of 50±30 ms reorders 31% at 60 packets a second, and none when ordered', () => {
    const network = { rtt: '100ms', jitter: '30ms' };
    const ordered = upward({ ...network, ordered: true }, { count: 20_000 });
    expect(overtakenShare(upward(network, { count: 20_000 }))).toBeCloseTo(0.31, 1.7);
    expect(overtakenShare(ordered)).toBe(0);
    expect(mean(delaysOf(ordered))).toBeCloseTo(54, 0);
  });

  test('of 1±5 ms warns, sends nothing before its time, and reports the mean it achieved', () => {
    const network = { netem: 'delay 1ms 5ms' };
    const link = startedLink(network);
    expect(resolved(network).warnings).toEqual([expect.stringContaining('mean delay is 1.8 ms')]);
    expect(min(delaysOf(sendSteadily(link.up, { count: 20_000 })))).toBe(0);
    expect(link.achieved().up.delay.achievedMean).toBeCloseTo(1.8, 1);
  });

  test.each([
    ['normal', 1, 0],
    ['pareto', 0.82, -0.32],
    ['paretonormal', 0.83, -0.24],
  ])('with the table %s has the spread of netem', (table, spread, middle) => {
    const packets = upward({ netem: `delay 10ms 1ms distribution ${table}` }, { count: 50_000 });
    expect(deviation(delaysOf(packets))).toBeCloseTo(spread, 1.4);
    expect(median(delaysOf(packets)) - 10).toBeCloseTo(middle, 1.4);
    expect(max(delaysOf(packets))).toBeLessThan(14.001);
  });
});

describe('the queue', () => {
  test('drops nothing of 2,000 packets a second delayed by a second, but overflows at a limit', () => {
    const achievedWith = (netem) => {
      const link = startedLink({ netem });
      sendSteadily(link.up, { count: 10_000, perSecond: 2000 });
      return link.achieved().up;
    };
    expect(achievedWith('delay 1s')).toMatchObject({ deliveredPackets: 10_000, lost: 0, overflow: 0 });
    expect(achievedWith('delay 1s limit 1000')).toMatchObject({ deliveredPackets: 5000, lost: 0, overflow: 5000 });
  });

  test.each([
    ['rate 8kbit', 100],
    ['rate 8kbit -14', 86],
    ['rate 8kbit 0 48 5', 159],
  ])('"%s" spaces frames of 100 bytes by %d ms', (netem, spacing) => {
    const { up } = startedLink({ netem });
    expect([up.send(0, 58)[0], up.send(0, 58)[0]]).toEqual([spacing, 2 * spacing]);
  });

  test('of one link leaves nothing behind for the next', () => {
    const play = (network) => upward(network, { count: 500 });
    const alone = play('wifi');
    play({ preset: 'wifi', rate: '10kbit' });
    expect(play('wifi')).toEqual(alone);
  });

  test('releases packets together in slots, as many as a slot takes', () => {
    const arrivals = (netem) => upward({ netem }, { count: 6, perSecond: 250 }).map((packet) => packet.arrivals[0]);
    expect(arrivals('slot 10ms')).toEqual([10, 10, 10, 22, 22, 22]);
    expect(arrivals('slot 10ms packets 2')).toEqual([10, 10, 20, 20, 30, 30]);
  });

  test('is jumped by every fifth packet with a gap of 5', () => {
    const packets = upward({ netem: 'delay 30ms reorder 100% gap 5' }, { count: 10, perSecond: 100 });
    expect(delaysOf(packets)).toEqual([30, 30, 30, 30, 0, 30, 30, 30, 30, 0]);
  });
});

describe('loss', () => {
  test.each([
    ['loss 1% 25%', 0],
    ['loss 5% 25%', 0.002],
    ['loss 10% 25%', 0.0173],
    ['loss gemodel 1% 10% 70% 0.1%', 0.0645],
    ['loss state 5% 10% 1% 1%', 0.25],
  ])('"%s" takes the share that it does in the kernel', (netem, share) => {
    expect(Math.abs(lostShare(upward({ netem }, { count: 200_000 })) - share)).toBeLessThan(0.15 * share + 1e-5);
  });

  test.each([20, 200])('in bursts lasts for a time, also at %d packets a second', (perSecond) => {
    const packets = upward({ loss: '10%', burst: '500ms' }, { count: 2000 * perSecond, perSecond });
    expect(lostShare(packets)).toBeCloseTo(0.1, 1.4);
    expect((mean(lossRuns(packets)) * 1000) / perSecond / 500).toBeCloseTo(1, 0.5);
  });

  const lossy = [
    { loss: '5%' },
    { netem: 'loss 30% 50%' },
    { netem: 'loss gemodel 0.5% 5%' },
    { netem: 'loss state 5% 10% 1% 1% 1%' },
    { netem: 'loss gemodel 2% 25% duplicate 30% corrupt 5%' },
  ];
  const achievedOver = (network, seed) => {
    const link = startedLink(network, { seed, measureFrom: 1000, events: [[4000, 5000, { loss: '100%' }]] });
    sendSteadily(link.up, { count: 1200 });
    return link.achieved().up;
  };

  test.each(lossy)('on %j has the expected mean and variance, and is never beyond chance', (network) => {
    const matches = range(400).map((seed) => achievedOver(network, seed));
    const [{ expectedLost, expectedLostVariance }] = matches;
    const lost = matches.map((match) => match.lost);
    expect(Math.abs(mean(lost) - expectedLost)).toBeLessThan(4 * Math.sqrt(expectedLostVariance / 400));
    expect(variance(lost) / expectedLostVariance).toBeCloseTo(1, 0.3);
    expect(matches.filter(lossBeyondChance)).toEqual([]);
  });

  test('that is missing or tripled is beyond chance', () => {
    const achieved = achievedOver({ loss: '5%' }, 1);
    expect(achieved.certainlyLost).toBe(60);
    expect(lossBeyondChance({ ...achieved, lost: 60 })).toBe(true);
    expect(lossBeyondChance({ ...achieved, lost: 60 + 3 * 54 })).toBe(true);
  });

  test('in timed outages is expected to the packet', () => {
    const achieved = achievedOver({ loss: '20%', burst: '300ms' }, 1);
    expect(achieved.lost).toBeGreaterThan(60);
    expect(achieved).toMatchObject({ expectedLost: achieved.lost, expectedLostVariance: 0 });
    expect(lossBeyondChance(achieved)).toBe(false);
    expect(lossBeyondChance({ ...achieved, lost: achieved.lost - 2 })).toBe(true);
  });
});

describe('a match', () => {
  test('is the same for the same seed, and differs by seed and direction', () => {
    const play = (seed, side) => sendSteadily(startedLink('5g', { seed })[side], { count: 100 });
    expect(play(1, 'up')).toEqual(play(1, 'up'));
    expect(play(1, 'up')).not.toEqual(play(2, 'up'));
    expect(play(1, 'up')).not.toEqual(play(1, 'down'));
  });

  test('is perfect while it connects, has no outage until its origin, and is perfect again when lifted', () => {
    const link = new Link(planOf({ rtt: '100ms', loss: '99.99%', burst: '100s' }), 'datagram');
    expect(link.up.send(0, 1)).toEqual([0]);
    link.impair();
    link.start(1000);
    expect(link.up.send(999, 1)).toEqual([1049]);
    expect(link.up.send(1000, 1)).toEqual([]);
    link.lift();
    expect(link.up.send(1001, 1)).toEqual([1001]);
    expect(link.achieved().up).toMatchObject({ sent: 1, lost: 1, deliveredPackets: 3 });
  });

  test('follows its events, and counts each second from the warm-up', () => {
    const events = [
      [1000, 2000, { loss: '100%' }],
      [2000, 3000, { rtt: '200ms' }],
    ];
    const link = startedLink({ rtt: '40ms' }, { events, measureFrom: 1000, measureTo: 4000 });
    sendSteadily(link.down, { count: 50, perSecond: 10 });
    const { seconds, sent, lost } = link.achieved().down;
    expect(seconds.map((second) => second.meanDelay)).toEqual([20, null, 100, 20]);
    expect({ sent, lost }).toEqual({ sent: 30, lost: 10 });
  });

  test("tells each packet's fate", () => {
    const fates = [];
    const link = new Link(planOf({ up: 'corrupt 100%', down: 'delay 5ms duplicate 100%' }), 'datagram', (fate) =>
      fates.push(fate),
    );
    link.impair();
    link.up.send(1, 10);
    link.down.send(2, 20);
    expect(fates).toEqual([
      { direction: 'up', sentAt: 1, bytes: 10, outcome: 'corrupted', arrivals: [] },
      { direction: 'down', sentAt: 2, bytes: 20, outcome: 'delivered', arrivals: [7, 7] },
    ]);
  });
});

describe('a recording', () => {
  const probes = () => temporaryFile('time_s,rtt_ms\n0,20\n1,100\n2,\n3,40\n');
  const eachSecond = { count: 5, perSecond: 1, from: 500 };

  test('gives down half its lowest round trip and up the rest, and loops', () => {
    const link = startedLink({ trace: probes() });
    expect(link.up.send(-1500, 1)).toEqual([-1490]);
    expect(delaysOf(sendSteadily(link.up, eachSecond))).toEqual([10, 90, undefined, 30, 10]);
    expect(delaysOf(sendSteadily(link.down, eachSecond))).toEqual([10, 10, undefined, 10, 10]);
    expect(link.achieved().up).toMatchObject({ lost: 1, expectedLost: 1, expectedLostVariance: 0 });
  });

  test('starts at its offset, and a repeat goes on from there', () => {
    const packets = upward({ trace: probes(), offset: '1s' }, eachSecond, { traceShift: 2000 });
    expect(delaysOf(packets)).toEqual([30, 10, 90, undefined, 30]);
  });

  test('loses packets where a ping log skips sequence numbers', () => {
    const log = [1, 2, 5].map((number) => `64 bytes from 192.0.2.1: icmp_seq=${number} ttl=64 time=30.0 ms\n`).join('');
    expect(delaysOf(upward({ trace: temporaryFile(log) }, eachSecond))).toEqual([15, 15, undefined, undefined, 15]);
  });

  test('of capacity shares, spans and wastes its opportunities as Mahimahi does', () => {
    const { up, down } = startedLink({ trace: { up: temporaryFile('10\n20\n50\n') }, rtt: '2ms' });
    const packets = [0, 0, 0, 21, 50, 50, 95].map((now) => up.send(now, 722)[0]);
    expect(packets).toEqual([11, 11, 21, 51, 51, 61, 101]);
    expect(up.send(101, 2972)).toEqual([121]);
    expect(down.send(0, 722)).toEqual([1]);
  });
});
