import { expect, test } from 'vitest';
import { measureMatch } from '../../measure/index.ts';
import { metricsOf } from '../../measure/tally.ts';
import { play } from '../../runners/sim/match.fixture.ts';
import { LiveMetrics, NETWORKED_FIGURES } from './live-metrics.ts';

/** What the panel shows of a match's events up to a time. */
function panelOf({ plan, record }, until: number) {
  const metrics = new LiveMetrics(plan, NETWORKED_FIGURES);
  const isPast = (event) => (event.at ?? event.to) <= until;
  for (const [player, { events }] of record.players.entries()) metrics.add(player, events.filter(isPast));
  for (const event of record.relay.filter(isPast)) metrics.addRelay(event);
  const span = metrics.spanOf(0);
  const readings = span ? metrics.read(0, span, record.players[0].link) : [];
  return { span, figures: Object.fromEntries(readings.map(({ name, value }) => [name, value])) };
}

test('the panel shows what a run measures over the same seconds', () => {
  const match = play({ warmup: 3000, seconds: 5, network: { rtt: '300ms', jitter: '80ms', loss: '10%' } });
  const [{ tally }] = measureMatch(match.plan, match.record, match.game, 'browser').players;
  const metrics = new LiveMetrics(match.plan, NETWORKED_FIGURES);
  for (const [player, { events }] of match.record.players.entries()) metrics.add(player, events);
  const readings = metrics.read(0, { from: 3000, to: 8000 }, match.record.players[0].link);
  // A run counts the hash checks of the warm-up and the drain too.
  for (const { name, value } of readings.filter(({ name }) => name !== 'hashChecks')) {
    expect([name, value]).toEqual([name, metricsOf(tally)[name] ?? 'a figure']);
  }
});

test('it reads the latest whole seconds, and nothing before there is one', () => {
  const match = play();
  expect([1200, 2700, 9700].map((until) => panelOf(match, until).span)).toEqual([
    null,
    { from: 1000, to: 2000 },
    { from: 4000, to: 9000 },
  ]);
});

test('on a dead link, commands that no verdict has cancelled yet count as cancelled', () => {
  const match = play({ changes: [{ from: 2000, to: 10_000, network: { loss: '100%' } }] });
  expect(panelOf(match, 9700).figures).toMatchObject({ cancelRate: 1, 'link.loss': 1, hashChecks: 0 });
});
