import { expect, test } from 'vitest';
import { AxisIndex } from './axes.ts';

function labelsOf(name, values) {
  const index = new AxisIndex([name], false);
  for (const value of values) index.place({ params: { [name]: value }, runner: 'sim' });
  return index.axes()[0].values;
}

const link = (rtt, loss = '1%') => ({ rtt, jitter: '5ms', loss, rate: '10mbit' });

test.each([
  ['short objects stay whole', 'network', [{ rtt: '40ms', loss: '1%' }, '4g'], ['rtt 40ms, loss 1%', '4g']],
  [
    'what all values share is left out',
    'network',
    [link('40ms'), link('80ms'), 'wifi'],
    ['rtt 40ms', 'rtt 80ms', 'wifi'],
  ],
  [
    'so is what another setting already tells',
    'network',
    [link('40ms', '0%'), link('80ms', '2%')],
    ['rtt 40ms', 'rtt 80ms'],
  ],
  [
    'as many settings stay as it takes',
    'network',
    [link('40ms'), link('40ms', '2%'), link('80ms')],
    ['rtt 40ms, loss 1%', 'rtt 40ms, loss 2%', 'rtt 80ms, loss 1%'],
  ],
  [
    'a name is enough',
    'game',
    ['old', 'new'].map((name) => ({ server: `node ${name}.mjs`, url: 'http://localhost:$PORT', name })),
    ['old', 'new'],
  ],
  [
    'a list of players names the player',
    'players',
    ['40ms', '400ms'].map((rtt) => [{ network: link('20ms') }, { network: link(rtt) }]),
    ['P1 rtt 40ms', 'P1 rtt 400ms'],
  ],
])('in the labels of an axis, %s', (_, name, values, labels) => {
  expect(labelsOf(name, values)).toEqual(labels);
});
