import { expect, test } from 'vitest';
import arena from '../../../clients/arena/index.ts';
import { play } from '../../runners/sim/match.fixture.ts';
import { fitCosts, workloadOf } from './fit-costs.ts';

const PLANTED = { step: 0.2, copy: 0.02, hash: 0.05, wave: 0.3, view: 1, network: 0.1 };

function workloads(options, hostScore = 2000) {
  const { plan, record } = play({ module: { ...arena, costs: () => PLANTED }, warmup: 0, ...options });
  return record.players.map(({ events, record }, player) =>
    workloadOf(
      plan.players[player].client.measured,
      events.map((event) => ({ ...event, hostScore })),
      {
        packets: record.traffic.packetsIn,
        hashes: record.hashes.length,
      },
    ),
  );
}

test("the costs that matches were played at are found again, scaled by the host's score", () => {
  const found = fitCosts(['30ms', '250ms'].flatMap((rtt) => workloads({ network: { rtt } }, 4000)));
  for (const [kind, cost] of Object.entries(PLANTED))
    expect(Math.abs(found[kind] / (2 * cost) - 1), kind).toBeLessThan(0.1);
});

test('with no rollbacks, the whole cost falls on steps and copies', () => {
  const { step, copy, wave } = fitCosts(workloads({ script: [] }));
  expect(wave).toBe(0);
  expect(step + copy).toBeCloseTo(PLANTED.step + PLANTED.copy + PLANTED.wave, 2);
});

test("each second's work is scaled by the host's score in that second", () => {
  const second = (from, step, hostScore) => {
    const work = { step, copy: 0, hash: 0 };
    return { kind: 'simulatorWindow', from, to: from + 1000, steps: 60, waited: 0, work, hostScore };
  };
  // The same work, which is 40 ms at the reference's score of 2,000.
  const events = [second(0, 80, 1000), second(1000, 20, 4000)];
  expect(workloadOf({ from: 0, to: 2000 }, events, { packets: 0, hashes: 0 }).times.step).toBeCloseTo(80);
});
