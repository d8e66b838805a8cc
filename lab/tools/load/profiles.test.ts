import fc from 'fast-check';
import { expect, it } from 'vitest';
import { slicesOf, slotCount, turnsOf } from './generator/plan.ts';
import { PROFILES, stagesOf } from './profiles.ts';

it.each([
  ['ramp', 20, [5, 10, 15, 20]],
  ['ramp', 2, [1, 2]],
  ['spike', 20, [4, 20, 4]],
  ['soak', 20, [20, 20, 20, 20]],
])('a %s of %d matches has stages of %j', (profile, matches, expected) => {
  expect(stagesOf(profile, matches, 12_000).map((stage) => stage.matches)).toEqual(expected);
});

it("measures the joining of a spike's matches, but not that of a ramp's", () => {
  const [spike, ramp] = ['spike', 'ramp'].map((profile) => stagesOf(profile, 20, 12_000)[1]);
  expect(spike.from).toBe(spike.opensAt);
  expect(ramp.from).toBeGreaterThan(ramp.opensAt + ramp.joinTime);
});

it("measures for the duration asked, with each stage's number of matches on", () => {
  const time = fc.integer({ min: 1000, max: 60_000 });
  const loads = [fc.constantFrom(...PROFILES), fc.integer({ min: 1, max: 60 }), time, fc.option(time)];
  const property = fc.property(...loads, (profile, matches, duration, matchLength) => {
    const plan = { stages: stagesOf(profile, matches, duration), matchLength };
    expect(slicesOf(plan.stages).reduce((sum, { from, to }) => sum + to - from, 0)).toBeCloseTo(duration);
    const turns = Array.from({ length: slotCount(plan) }, (_, slot) => turnsOf(plan, slot)).flat();
    const onAt = (moment) => turns.filter(({ from, to }) => from <= moment && moment < to).length;
    for (const stage of plan.stages) expect(onAt(stage.to - 0.01)).toBe(stage.matches);
  });
  fc.assert(property, { seed: 1 });
});

it("does not end a soak's matches together", () => {
  const plan = { stages: stagesOf('soak', 10, 60_000), matchLength: 5000 };
  const firstEnds = Array.from({ length: 10 }, (_, slot) => turnsOf(plan, slot)[0].to);
  expect(Math.max(...firstEnds) - Math.min(...firstEnds)).toBeGreaterThan(4000);
});
