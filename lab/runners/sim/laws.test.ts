import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { measureCell, measureMatch } from '../../measure/index.ts';
import { ASKED } from '../../measure/record.fixture.ts';
import { play } from './match.fixture.ts';

const STEP = 1000 / 60;
const shots = (every) => [{ command: 'shoot', every }];

function cellOf({ engine, ...options }) {
  const { plan, record, game } = play({ seconds: 5, engine: { options: { entities: 2 }, ...engine }, ...options });
  const { cell } = measureCell({ ...ASKED, runner: 'sim' }, [measureMatch(plan, record, game, 'sim')]);
  expect(cell).toMatchObject({ status: 'ok', reasons: [] });
  return { ...cell, record };
}

describe('over any links, devices and scripts', () => {
  const whole = (min, max, unit) => fc.integer({ min, max }).map((value) => `${value}${unit}`);
  const network = fc.record(
    {
      rtt: whole(0, 600, 'ms'),
      jitter: whole(0, 60, 'ms'),
      loss: whole(1, 30, '%'),
      ordered: fc.boolean(),
      rate: whole(200, 5000, 'kbit'),
    },
    { requiredKeys: ['rtt'] },
  );
  const device = fc.record({
    stepCost: fc.option(fc.integer({ min: 1, max: 25 })),
    frameRate: fc.constantFrom(0, 30, 60),
    clockOffset: fc.integer({ min: -5000, max: 5000 }),
    clockDrift: fc.integer({ min: -500, max: 500 }).map((ppm) => ppm / 1e6),
  });
  const line = fc.record({
    command: fc.constantFrom('shoot', 'move', 'ability'),
    every: fc.integer({ min: 20, max: 900 }),
  });
  const span = fc.tuple(fc.nat(3000), fc.nat(1500)).map(([from, length]) => ({ from, to: from + length + 1 }));
  const player = fc.record({
    network,
    device,
    script: fc.array(line, { maxLength: 3 }),
    freezes: fc.array(span, { maxLength: 1 }),
    changes: fc.array(
      span.map((outage) => ({ ...outage, network: { loss: '100%' } })),
      { maxLength: 1 },
    ),
  });
  const match = fc.record({
    seconds: fc.constant(3),
    seed: fc.nat(1_000_000),
    transport: fc.constantFrom('webrtc', 'websocket', 'udp'),
    relaySimulates: fc.boolean(),
    engine: fc.record({
      timeout: fc.constantFrom(0, 50, 200),
      inputDelay: fc.nat(4),
      deferTo: fc.constantFrom('oldest', 'present'),
    }),
    players: fc.array(player, { minLength: 2, maxLength: 4 }),
  });

  test('every client converges on the replay of the log, and each ledger balances', () => {
    const property = fc.property(match, (options) => {
      const { finalHashes, players, record } = cellOf(options);
      for (const [index, { metrics }] of players.entries()) {
        const count = (outcome) => metrics[`commands.${outcome}`];
        expect(count('onTime') + count('deferred') + count('cancelled') + count('dropped')).toBe(count('issued'));
        expect(count('unresolved')).toBe(0);
        expect(record.players[index].record.hashes.at(-1)).toEqual({
          step: 240,
          hash: Number.parseInt(finalHashes[0], 16),
        });
      }
    });
    fc.assert(property, { seed: 2026, numRuns: 40 });
  });
});

describe('depth', () => {
  test.each([
    [40, 0],
    [100, 0],
    [300, 0],
    [160, 4],
  ])('at a round trip of %i ms and an input delay of %i is R/Δ less the delay', (rtt, inputDelay) => {
    const { metrics } = cellOf({ network: { rtt: `${rtt}ms` }, script: shots(170), engine: { inputDelay } });
    for (const figure of ['p50', 'max']) {
      expect(Math.abs(metrics[`rollbackDepth.${figure}`] - (rtt / STEP - inputDelay))).toBeLessThanOrEqual(1);
    }
  });

  test('is none with no commands, or with an input delay that covers the round trip', () => {
    const idle = cellOf({ network: { rtt: '160ms' }, script: [] });
    const delayed = cellOf({ network: { rtt: '60ms' }, engine: { inputDelay: 5 } });
    for (const { metrics } of [idle, delayed])
      expect(metrics).toMatchObject({ 'rollbackDepth.count': 0, rollbacksPerSecond: 0 });
  });
});

test.each([
  [200, 0],
  [50, 0],
  [100, 3],
])(
  'under a timeout of %i ms and an input delay of %i, commands are late from the round trip that exceeds them',
  (timeout, inputDelay) => {
    const cancelRateAt = (beyond) => {
      const rtt = 2 * (timeout + inputDelay * STEP + beyond);
      return cellOf({ network: { rtt: `${rtt}ms` }, script: shots(70), engine: { timeout, inputDelay } }).metrics
        .cancelRate;
    };
    expect([cancelRateAt(-2), cancelRateAt(STEP + 2)]).toEqual([0, 1]);
  },
);

describe('loss', () => {
  const lossy = (network, timeout) =>
    cellOf({
      seconds: 120,
      transport: 'udp',
      network: { rtt: '40ms', ...network },
      script: shots(110),
      device: { frameRate: 0 },
      engine: { timeout },
    }).metrics.cancelRate;

  // A shot goes at once, and again at the start of each step that leaves it the 20 ms to arrive.
  test.each([
    [40, 3],
    [57, 4],
  ])(
    'of two in five under a timeout of %i ms, which holds %i tries, cancels about pⁿ of the shots',
    (timeout, tries) => {
      expect(lossy({ loss: '40%' }, timeout) / 0.4 ** tries).toBeGreaterThan(0.7);
      expect(lossy({ loss: '40%' }, timeout) / 0.4 ** tries).toBeLessThan(1.4);
    },
  );

  // Over 300 ms it goes at once, at the next three steps, and then once a lull, which is five steps here.
  test.each([
    [170, 3],
    [210, 4],
    [290, 5],
  ])(
    'on a long path under a timeout of %i ms, which holds %i tries, cancels about pⁿ of the shots',
    (timeout, tries) => {
      const share = lossy({ rtt: '300ms', up: 'delay 150ms loss 50%' }, timeout);
      expect(share / 0.5 ** tries).toBeGreaterThan(0.7);
      expect(share / 0.5 ** tries).toBeLessThan(1.4);
    },
  );

  test('cancels far more in outages that outlast the window', () => {
    expect(lossy({ loss: '10%' }, 200)).toBe(0);
    expect(lossy({ loss: '10%', burst: '600ms' }, 200)).toBeGreaterThan(0.03);
  });
});

test.each([5, 3, 2, 1.5])(
  'a device %f times faster than real time has waves as rare and as deep as the law says',
  (speed) => {
    const depth = 12;
    const { players } = cellOf({
      seconds: 20,
      warmup: 6000,
      network: { rtt: `${depth * STEP}ms` },
      players: [{ script: shots(STEP) }, { script: [], device: { stepCost: STEP / speed } }],
    });
    const { wavesPerSecond, 'rollbackDepth.mean': meanDepth } = players[1].metrics;
    const off = (measured, law) => Math.abs(measured / law - 1);
    expect(off(60 / wavesPerSecond, (depth * speed) / (speed - 1) ** 2)).toBeLessThan(0.25);
    expect(off(meanDepth, (depth * speed) / (speed - 1))).toBeLessThan(0.25);
  },
);
