import { expect, test } from 'vitest';
import { PRESETS } from '../../../netem/index.ts';
import { outsideCheckedRange } from './checked-range.ts';
import { planOf } from './match.fixture.ts';

test.each([
  ...Object.keys(PRESETS).map((network) => ({ network })),
  { network: { rtt: '390ms', loss: '10%' } },
  { transport: 'websocket' },
  { changes: [{ from: 2000, to: 3000, network: { loss: '100%' } }] },
])('%j is within the checked range, on the oldest phone too', (options) => {
  expect(outsideCheckedRange(planOf({ ...options, device: { slowdown: 16 } }))).toEqual([]);
});

test.each([
  [{ network: { rtt: '850ms' } }, /round trip over 840 ms/],
  [{ network: { rtt: '200ms', jitter: '51ms' } }, /jitter over 50 ms/],
  [{ network: { loss: '11%' } }, /loss over 10%/],
  [{ network: { loss: '1%', burst: '300ms' } }, /loss in bursts/],
  [{ players: [{}, { network: { rate: '190kbit' } }] }, /rate under 200 kbit/],
  [{ changes: [{ from: 2000, to: 3000, network: { loss: '99%' } }] }, /loss over 10%/],
  [{ device: { slowdown: 17 } }, /slower than old-phone/],
  [{ players: [{}, {}, {}] }, /more than 2 players/],
  [{ transport: 'udp' }, /udp transport/],
])('%j is flagged once', (options, sentence) => {
  expect(outsideCheckedRange(planOf(options))).toEqual([expect.stringMatching(sentence)]);
});
