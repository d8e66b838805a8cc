import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { bisectRight, deviation, mean, median, range, sort } from 'd3-array';
import { expect, test } from 'vitest';
import { hasOutsideData, lossRuns, outsideData, overtakenShare, startedLink } from '../link.fixture.ts';

const SEEDS = 30;
const rowsOf = (file, separator) =>
  readFileSync(join(outsideData, 'netem', file), 'utf8')
    .trim()
    .split('\n')
    .map((line) => line.split(separator));

function recordedPackets(name) {
  const packets = [];
  for (const [sequence, sentAt, receivedAt] of rowsOf(`${name}.csv`, ',').slice(1)) {
    packets[sequence] ??= { sentAt: Number(sentAt), arrivals: [] };
    if (receivedAt) packets[sequence].arrivals.push(Number(receivedAt));
  }
  return packets;
}

const delaysOf = (packets) => packets.flatMap(({ sentAt, arrivals }) => arrivals.map((time) => time - sentAt));

function kolmogorovSmirnov(first, second) {
  const [a, b] = [sort(first), sort(second)];
  const gapAt = (x) => Math.abs(bisectRight(a, x) / a.length - bisectRight(b, x) / b.length);
  return [...a, ...b].reduce((widest, x) => Math.max(widest, gapAt(x)), 0);
}

const figures = {
  loss: (packets) => mean(packets, ({ arrivals }) => Number(arrivals.length === 0)),
  burstLength: (packets) => mean(lossRuns(packets)) ?? 0,
  duplication: (packets) => mean(packets, ({ arrivals }) => Number(arrivals.length === 2)),
  reordering: overtakenShare,
};

const recordings = hasOutsideData ? rowsOf('specs.txt', '|') : [['recordings', '', '']];

test.skipIf(!hasOutsideData).for(recordings)(
  'the model matches the kernel on %s',
  async ([name, bytes, netem], { annotate }) => {
    const kernel = recordedPackets(name);
    const samples = range(SEEDS).map((seed) => {
      const { up } = startedLink({ netem }, { seed });
      return kernel.map(({ sentAt }) => ({ sentAt, arrivals: [...up.send(sentAt, Number(bytes))] }));
    });
    const [real, modelled] = [delaysOf(kernel), samples.slice(0, 4).flatMap(delaysOf)];
    const jittery = /delay \S+ \d/.test(netem);
    const distance = jittery ? kolmogorovSmirnov(real, modelled) : Math.abs(median(real) - median(modelled));
    await annotate(
      `${jittery ? 'Kolmogorov-Smirnov distance' : 'Difference of medians in ms'}: ${distance.toFixed(3)}`,
    );
    expect(distance).toBeLessThanOrEqual(jittery ? 0.04 : 0.5);
    for (const [figure, measure] of Object.entries(figures)) {
      const values = samples.map(measure);
      // Where nothing is drawn, the recording's times of sending are still off by a packet now and then.
      const samplingError = 3 * deviation(values) + 2 / kernel.length;
      expect(Math.abs(measure(kernel) - mean(values)), figure).toBeLessThanOrEqual(samplingError);
    }
  },
);
