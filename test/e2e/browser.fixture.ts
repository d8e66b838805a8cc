import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { measureCell, measureMatch } from '../../lab/measure/index.ts';
import { ATTEMPTS } from '../../lab/measure/played-match.ts';
import { packagePath } from '../../lab/package-root.ts';
import { gamePath, loadGame } from '../../lab/plan/games/index.ts';
import { planOf } from '../../lab/runners/sim/match.fixture.ts';

/** `planOf`, for a game that is given by its path. */
export async function stagedPlan({ game = 'arena', ...options } = {}) {
  const path = gamePath(game, '.');
  return { ...planOf({ module: await loadGame(path), ...options }), game: path };
}

export async function measured(plan, record, runner = 'browser') {
  const match = measureMatch(plan, record, (await loadGame(plan.game)).game, runner);
  const asked = { id: 'cell', params: {}, runner, conditions: {}, settings: { engine: plan.settings } };
  return { ...measureCell(asked, [match]).cell, record, disturbed: match.disturbed };
}

/** Plays a match, and like a run plays it again if the host disturbed it. */
export async function playCell(runner, options) {
  const plan = await stagedPlan(options);
  for (let attempt = 1; ; attempt++) {
    const cell = await measured(plan, await runner.play(plan));
    if (!cell.disturbed || attempt === ATTEMPTS) return cell;
  }
}

export function scratchFolder() {
  const folder = mkdtempSync(join(tmpdir(), 'zerolag-test-'));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** Writes a game that is arena, but for `onLoad` (its line 2), `onStep` (line 4) and having no cost model. */
export function arenaWith({ onLoad = '', onStep = '' } = {}) {
  const path = join(scratchFolder(), 'variant.ts');
  const lines = [
    `import arena from ${JSON.stringify(packagePath('dist/clients/arena/index.js'))};`,
    `const inWorker = 'DedicatedWorkerGlobalScope' in globalThis; ${onLoad}`,
    'function step(state, commands, context) {',
    `  ${onStep}`,
    '  arena.game.step(state, commands, context);',
    '}',
    'export default { ...arena, costs: undefined, game: { ...arena.game, step } };',
  ];
  writeFileSync(path, lines.join('\n'));
  return path;
}
