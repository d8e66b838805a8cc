import { expect, test } from 'vitest';
import { outsideCheckedRange } from './checked-range.ts';
import { planOf } from './match.fixture.ts';

test.each([
  { rtt: '300ms', loss: '1%' },
  { rtt: '110ms', loss: '10%' },
])('the edge of the checked range, %j, is not flagged', (network) => {
  expect(outsideCheckedRange(planOf({ network, device: { slowdown: 16 } }))).toEqual([]);
});

test.each([
  [{ network: { rtt: '320ms' } }, /round trip over 300 ms/],
  [{ network: { rtt: '300ms', loss: '10%' } }, /SCTP queues/],
  [{ network: { loss: '11%' } }, /loss over 10%/],
  [{ network: { loss: '1%', burst: '300ms' } }, /loss in bursts/],
  [{ players: [{}, { network: '4g' }] }, /rate limit/],
  [{ changes: [{ from: 2000, to: 3000, network: { loss: '100%' } }] }, /loss over 10%/],
  [{ device: { slowdown: 17 } }, /slower than old-phone/],
  [{ players: [{}, {}, {}] }, /more than two players/],
])('%j is flagged once', (options, sentence) => {
  expect(outsideCheckedRange(planOf(options))).toEqual([expect.stringMatching(sentence)]);
});
