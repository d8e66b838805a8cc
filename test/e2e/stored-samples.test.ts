// Release 0.1 wrote these, from a game whose source is not kept with them. Never write them anew: add others.
import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { packagePath } from '../../lab/package-root.ts';
import { folderWith } from '../../lab/plan/experiment/experiment.fixture.ts';
import { panel, screensOf, useOfflineBrowser } from './report.fixture.ts';
import { zerolag } from './zerolag.fixture.ts';

const SAMPLES = packagePath('test/samples');
const BASELINE = join(SAMPLES, 'baseline-1.json');
const open = useOfflineBrowser();

describe('a run stored in format 1', () => {
  it('is gated, alone and against a baseline', async () => {
    expect((await zerolag(SAMPLES, 'gate', BASELINE)).exitCode).toBe(0);
    const { exitCode, stdout } = await zerolag(SAMPLES, 'gate', 'run-1', '--baseline', BASELINE);
    expect(stdout).toContain('2 of 2 cells ran as asked');
    expect(stdout).toContain('worse: cancelRate 0% → 100%');
    expect(exitCode).toBe(1);
  });

  it('is drawn, with its details and its replay', async () => {
    const dir = folderWith();
    cpSync(join(SAMPLES, 'run-1'), dir, { recursive: true });
    const { stdout: path } = await zerolag(dir, 'report', dir, '--baseline', BASELINE);
    const page = await open(path);
    expect(new Set(await screensOf(page)).size).toBe(3);
    expect(await panel(page, 'Timeline').innerText()).toContain('up 150 ms');
  });

  it.each([
    ['run-1', ['--cell', 'network-rtt-300ms_1779c9ce'], /Command 7 of player 0.*cancels it.*It was cancelled/s],
    [
      'run-1',
      ['--cell', 'network-trace-ping.txt_d3b8ac28'],
      /Command 19 of player 0.*56.0 ms {2}player 1 receives it.*It was on time/s,
    ],
    ['browser-run-1', [], /cannot follow single packets.*It was cancelled/s],
  ])('is explained: %s %j', async (run, choice, story) => {
    expect((await zerolag(SAMPLES, 'explain', run, '--command', 'dash', ...choice)).stdout).toMatch(story);
  });
});
