import { gamePath, loadGame } from '../../lab/games/index.ts';
import { measureCell, measureMatch } from '../../lab/metrics/index.ts';
import { planOf } from '../../lab/runners/sim/match.fixture.ts';

/** `planOf`, for a game that is given by its path. */
export async function stagedPlan({ game = 'arena', ...options } = {}) {
  const path = gamePath(game, '.');
  return { ...planOf({ module: await loadGame(path), ...options }), game: path };
}

export async function measured(plan, record, runner = 'browser') {
  const match = measureMatch(plan, record, (await loadGame(plan.game)).game, runner);
  const asked = { id: 'cell', params: {}, runner, conditions: {}, settings: {} };
  return { ...measureCell(asked, [match]).cell, record, disturbed: match.disturbed };
}

/** Plays a match, and like a run plays it again if the host disturbed it. */
export async function playCell(runner, options) {
  const plan = await stagedPlan(options);
  for (let retries = 2; ; retries--) {
    const cell = await measured(plan, await runner.play(plan));
    if (!cell.disturbed || retries === 0) return cell;
  }
}
