import { describe, expect, it } from 'vitest';
import { ATTEMPTS } from '../measure/played-match.ts';
import { loadExperiment } from '../plan/experiment/experiment.ts';
import { simulateMatch } from '../runners/sim/index.ts';
import { SHORT } from './run.fixture.ts';
import { measuring } from './runners.ts';

/** Plays a real match, of which the host is said to have disturbed the first so many attempts. */
async function playDisturbed(disturbed) {
  const cell = await (await loadExperiment(SHORT)).cell(0);
  let attempts = 0;
  const play = async (plan) => ({
    ...simulateMatch(plan, cell.game.module),
    disturbances: ++attempts <= disturbed ? ['Timers ran late.'] : [],
  });
  const runner = measuring({ name: 'sim', capacity: 1, play, close: async () => {} });
  const { measurement } = await runner.play(cell.plan(0), new AbortController().signal);
  return { attempts, ...measurement };
}

describe('a match that the host disturbed', () => {
  it('is played again, and says so', async () => {
    expect(await playDisturbed(1)).toMatchObject({
      attempts: 2,
      status: 'ok',
      warnings: [expect.stringMatching('2 times')],
    });
  });

  it('is invalid, with the reason, once the attempts are spent', async () => {
    expect(await playDisturbed(99)).toMatchObject({
      attempts: ATTEMPTS,
      status: 'invalid',
      reasons: [expect.stringMatching('Timers ran late')],
    });
  });
});
