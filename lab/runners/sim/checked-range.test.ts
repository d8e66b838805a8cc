import { expect, test } from 'vitest';
import { outsideCheckedRange } from './checked-range.ts';
import { planOf } from './match.fixture.ts';

test('the far corner of the checked range is not flagged', () => {
  expect(outsideCheckedRange(planOf({ network: { rtt: '300ms', loss: '10%' }, device: { slowdown: 16 } }))).toEqual([]);
});

test.each([
  [{ network: { rtt: '320ms' } }, /round trip over 300 ms/],
  [{ network: { loss: '11%' } }, /loss over 10%/],
  [{ network: { loss: '1%', burst: '300ms' } }, /loss in bursts/],
  [{ players: [{}, { network: '4g' }] }, /rate limit/],
  [{ changes: [{ from: 2000, to: 3000, network: { loss: '100%' } }] }, /loss over 10%/],
  [{ device: { slowdown: 17 } }, /slower than old-phone/],
  [{ players: [{}, {}, {}] }, /more than two players/],
])('%j is flagged once', (options, sentence) => {
  expect(outsideCheckedRange(planOf(options))).toEqual([expect.stringMatching(sentence)]);
});
