import { max, quantile } from 'd3-array';
import { expect, test } from 'vitest';
import { measureCell, measureMatch } from '../../measure/index.ts';
import { ASKED } from '../../measure/record.fixture.ts';
import { BAD_LINKS, deliveryTimes, play } from './match.fixture.ts';

function duel({ engine, ...options }) {
  const { plan, record, game } = play({ seconds: 15, engine: { options: { entities: 4 }, ...engine }, ...options });
  const { cell } = measureCell({ ...ASKED, runner: 'sim' }, [measureMatch(plan, record, game, 'sim')]);
  expect(cell).toMatchObject({ status: 'ok', reasons: [] });
  return { ...cell, record };
}

const LOSSY = BAD_LINKS.filter(({ network }) => network.loss);

test.each(LOSSY.flatMap((link) => [200, 400].map((timeout) => ({ ...link, timeout }))))(
  'the data channel stays clear on $name under a timeout of $timeout ms',
  ({ network, rtt, timeout }) => {
    for (const { metrics } of duel({ network, engine: { timeout }, device: { frameRate: 0 } }).players) {
      expect(metrics['link.rtt.p50']).toBeLessThan(1.15 * rtt);
      expect(metrics['link.rtt.p95']).toBeLessThan(1.6 * rtt);
      expect(Math.max(metrics.bytesUpPerSecond, metrics.bytesDownPerSecond)).toBeLessThan(2400);
    }
  },
);

test.each(BAD_LINKS)('delivery is back to normal within 5 s of an outage of 4 s on $name', ({ network, rtt }) => {
  const changes = [{ from: 3000, to: 7000, network: { loss: '100%' } }];
  const { record } = duel({ network, device: { frameRate: 0 }, players: [{ changes }, {}] });
  expect(max(deliveryTimes(record, 3000, 7000))).toBeGreaterThan(4000);
  expect(quantile(deliveryTimes(record, 12_000, 14_000), 0.95)).toBeLessThan(1.6 * rtt);
});

test('over UDP at 300 ms, a lost entry comes with the next packet and not a round trip later', () => {
  const { metrics } = duel({ transport: 'udp', network: { rtt: '300ms', loss: '10%' } });
  expect(metrics['deliveryLatency.p95']).toBeLessThanOrEqual(400);
});

test.each(LOSSY.filter(({ rtt }) => rtt === 480))(
  'with an automatic delay a player on $name keeps the shots',
  ({ network }) => {
    const script = [{ command: 'shoot', every: 100, spread: 50 }];
    const players = [{ network: { rtt: '40ms' } }, { network, script }];
    const [near, far] = duel({
      seconds: 30,
      players,
      device: { frameRate: 0 },
      engine: { inputDelay: 'auto' },
    }).players;
    expect(near.metrics['inputDelay.max']).toBe(0);
    expect(far.metrics.cancelRate).toBeLessThan(0.01);
    expect(far.metrics['inputDelay.p50']).toBeGreaterThanOrEqual(3);
    expect(far.metrics['inputDelay.max']).toBeLessThanOrEqual(6);
  },
);

test('eight players keep to the budget by sharing packets', () => {
  const players = Array.from({ length: 8 }, () => ({}));
  const network = { rtt: '300ms', loss: '10%' };
  const { metrics } = duel({
    seconds: 6,
    network,
    players,
    device: { frameRate: 0 },
    engine: { options: { entities: 8 } },
  });
  expect(metrics.bytesDownPerSecond).toBeLessThan(2400);
  expect(metrics['link.rtt.p95']).toBeLessThan(1.6 * 300);
});
