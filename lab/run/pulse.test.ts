import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { Tinypool } from 'tinypool';
import { expect, onTestFinished, test } from 'vitest';
import { packagePath } from '../package-root.ts';
import { folderWith } from '../plan/experiment/experiment.fixture.ts';
import { loadExperiment } from '../plan/experiment/experiment.ts';
import { planted } from '../plan/games/scaffold.fixture.ts';
import { createPulse, watchPulse } from './pulse.ts';

test('a bot that hangs in sim is named with its line, among other threads', async () => {
  const { source, line } = planted('return ({ state }, issue, now) => {', 'while (now > 0);');
  const game = join(folderWith({ 'game.ts': source }), 'game.ts');
  const cell = await (await loadExperiment({ game, script: 'collector' })).cell(0);
  const gameUrl = pathToFileURL(join(folderWith({ 'game.mjs': cell.game.mappedBundle }), 'game.mjs')).href;
  const filename = pathToFileURL(packagePath('dist/lab/run/sim-worker.js')).href;
  const pool = new Tinypool({ filename, minThreads: 2, maxThreads: 2 });
  const ending = new AbortController();
  onTestFinished(() => pool.destroy());
  const pulse = createPulse();
  pool.run({ plan: cell.plan(0), gameUrl, pulse }, { signal: ending.signal }).catch(() => {});
  const reason = await new Promise((resolve) => watchPulse(pulse, 3000, resolve));
  ending.abort();
  expect(reason).toBe(`A bot hung: it did not return for 3 s (game.ts, line ${line})`);
});
