import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { describe, expect, it } from 'vitest';
import { parse } from 'yaml';
import { packagePath } from '../../lab/package-root.ts';
import { gameRepository, gameWorking } from '../e2e/repository.fixture.ts';
import { inShell } from '../e2e/zerolag.fixture.ts';

const WORKFLOW = readFileSync(packagePath('examples/github/release-gate.yml'), 'utf8');

describe('the GitHub Actions example', () => {
  it('passes actionlint, which would see a mistake in it', async () => {
    const lint = (input) => execa('actionlint', ['-'], { input, reject: false });
    expect(await lint(WORKFLOW)).toMatchObject({ exitCode: 0, stdout: '' });
    const trend = readFileSync(packagePath('examples/github/trend.yml'), 'utf8');
    expect(await lint(trend)).toMatchObject({ exitCode: 0, stdout: '' });
    expect((await lint(WORKFLOW.replace('cancelled()', 'canceled()'))).stdout).toContain('undefined function');
  });

  it('fails a pull request whose step is slower, at that step alone', async () => {
    const { dir, write, commit } = await gameRepository();
    expect((await inShell(dir, /^# +(npx .*)/m.exec(WORKFLOW)[1])).exitCode).toBe(0);
    write('game.ts', gameWorking(4000));
    await commit();
    const env = { GITHUB_STEP_SUMMARY: join(dir, 'summary.md') };
    const exitCodes = [];
    for (const { run } of parse(WORKFLOW).jobs.gate.steps) {
      if (run?.includes('zerolag')) exitCodes.push((await inShell(dir, run, env)).exitCode);
    }
    expect(exitCodes).toEqual([0, 0, 1]);
    expect(readFileSync(env.GITHUB_STEP_SUMMARY, 'utf8')).toMatch(/Identical to the baseline.*FAILED: the game costs/s);
    expect(readFileSync(join(dir, 'runs/pr/junit.xml'), 'utf8')).toContain('failures="0"');
  });
});
