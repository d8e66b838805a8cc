import { copyFileSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { gameRepository, gameWorking } from './repository.fixture.ts';
import { inShell, printedCommand, resultsIn, zerolag } from './zerolag.fixture.ts';

const EXPERIMENT = `
duration: 3s
warmup: 1s
repeats: 3
gameOptions: { entities: 2 }
matrix:
  network.rtt: [40ms, 300ms]
thresholds:
  - { where: { network.rtt: 40ms }, expect: cancelRate < 1% }
`;
const FILE = "it's $(a) test.yaml";

describe('a stored run', () => {
  const dir = mkdtempSync(join(tmpdir(), 'zerolag-test-'));
  afterAll(() => rmSync(dir, { recursive: true }));
  beforeAll(async () => {
    writeFileSync(join(dir, FILE), EXPERIMENT);
    writeFileSync(join(dir, 'experiment.json'), '{ "duration": "3s" }');
    const runs =
      'zerolag run "$FILE" --workers 1 --out base; zerolag run "$FILE" --workers 1 --out short --set engine.timeout=100ms';
    expect((await inShell(dir, runs, { FILE })).exitCode).toBe(0);
    copyFileSync(join(dir, 'base/results.json'), join(dir, 'baseline.json'));
  });

  it('passes its own thresholds, and itself as a baseline', async () => {
    const { exitCode, stdout } = await zerolag(dir, 'gate', 'base', '--baseline', 'baseline.json');
    expect(stdout).toContain('cancelRate < 1% where network.rtt=40ms holds');
    expect(stdout).toContain('Identical to the baseline in 2 cells.');
    expect(exitCode).toBe(0);
  });

  it("prints a run's name as text on one line", async () => {
    writeFileSync(join(dir, 'named.json'), JSON.stringify({ ...resultsIn(dir, 'base'), name: 'a\u001b[2J\nFAILED' }));
    expect((await zerolag(dir, 'gate', 'named.json')).stdout.split('\n').at(-1)).toBe('PASSED: a [2J FAILED');
  });

  it('fails an added threshold only where it is broken', async () => {
    const at = (rtt) => zerolag(dir, 'gate', 'short', '--expect', 'cancelRate < 1%', '--where', `network.rtt=${rtt}`);
    const [near, far] = await Promise.all([at('40ms'), at('300ms')]);
    expect([near.exitCode, far.exitCode]).toEqual([0, 1]);
    expect(far.stdout).toContain('network.rtt=300ms: 100%');
  });

  it('gives no verdict on a figure that was not measured', async () => {
    const { exitCode, stdout } = await zerolag(dir, 'gate', 'base', '--expect', 'hostCpuMsPerSecond < 1000');
    expect(stdout).toContain('has no data');
    expect(exitCode).toBe(3);
  });

  it('fails a regression, and prints a command that brings it about again', async () => {
    const { exitCode, stdout } = await zerolag(dir, 'gate', 'short', '--baseline', 'base');
    expect(stdout).toContain('Under test: engine.timeout: 200ms → 100ms');
    expect(stdout).toContain('worse: cancelRate 0% → 100%');
    expect(exitCode).toBe(1);
    await inShell(dir, `${printedCommand(stdout)} --out again`);
    expect(resultsIn(dir, 'again').cells).toEqual([resultsIn(dir, 'short').cells[1]]);
    expect((await zerolag(dir, 'gate', 'again', '--baseline', 'base')).exitCode).toBe(1);
  });

  it('gives no verdict against a baseline that lacks a cell', async () => {
    const whole = resultsIn(dir, 'base');
    writeFileSync(join(dir, 'half.json'), JSON.stringify({ ...whole, plannedCells: 1, cells: [whole.cells[0]] }));
    const { exitCode, stdout } = await zerolag(dir, 'gate', 'base', '--baseline', 'half.json');
    expect(stdout).toContain('network.rtt=300ms: It is missing from the baseline.');
    expect(exitCode).toBe(3);
  });

  it.each([
    ['markdown', /❌ \*\*Failed:\*\* 1 of 2 cells did worse.*```sh\nzerolag run .* --cell /s],
    ['junit', /tests="2" failures="1" errors="0".*Reproduce: zerolag run .* --cell /s],
    ['csv', /cancelRate:verdict.*\n.*,same,.*\n.*,worse,/],
  ])('is drawn as %s', async (format, expected) => {
    const { exitCode, stdout } = await zerolag(dir, 'report', 'short', '--baseline', 'base', '--format', format);
    expect(stdout).toMatch(expected);
    expect(exitCode).toBe(0);
  });

  it('is reported by the same rules as it is gated', async () => {
    const rules = ['short', '--baseline', 'base', '--metric', 'cancelRate', '--format', 'markdown'];
    const [gated, reported] = await Promise.all([zerolag(dir, 'gate', ...rules), zerolag(dir, 'report', ...rules)]);
    expect(reported.stdout).toBe(gated.stdout.trimEnd());
    expect(reported.stdout).not.toContain('| deferRate |');
  });

  it('explains a cancelled shot, with the timeout that really saves it', async () => {
    const cell = resultsIn(dir, 'short').cells[1].id;
    const choice = ['--cell', cell, '--match', '0', '--player', '1', '--command', 'shoot', '--at', '1s'];
    const { stdout } = await zerolag(dir, 'explain', 'short', ...choice);
    expect(stdout).toMatch(/issues shoot.*copy 1 takes 150 ms.*cancels it.*learns the verdict.*It was cancelled/s);
    const needed = Number(/A timeout of (\d+) ms \(now 100 ms\) would have saved it/.exec(stdout)[1]);
    const storyAt = async (timeout) => {
      const out = `timeout-${timeout}`;
      await zerolag(
        dir,
        'run',
        FILE,
        '--cell',
        cell,
        '--set',
        `engine.timeout=${timeout}ms`,
        '--workers',
        '1',
        '--out',
        out,
      );
      return JSON.parse((await zerolag(dir, 'explain', out, ...choice, '--json')).stdout);
    };
    expect(await Promise.all([needed, needed - 1].map(storyAt))).toMatchObject([
      { outcome: 'onTime', warning: null },
      { outcome: 'cancelled', warning: null },
    ]);
  });

  it.each([
    [['gate', 'nowhere'], 'nowhere does not exist'],
    [['gate', FILE], 'Add --base GIT_REF'],
    [['gate', 'experiment.json'], 'If it is an experiment'],
    [['gate', 'base', '--baseline', 'base', '--metric', 'cancelrate'], 'Did you mean cancelRate?'],
    [['report', 'base', '--tolerance', '10%'], '--tolerance has no effect without --baseline'],
    [['explain', 'base', '--command', 'fly'], 'No command matches --command fly'],
  ])('refuses %j', async (args, message) => {
    const { exitCode, stderr } = await zerolag(dir, ...args);
    expect(stderr).toContain(message);
    expect(exitCode).toBe(2);
  });
});

describe('a game against a git revision', () => {
  it('names the exception of a revision that throws, without a stack', async () => {
    const { dir, write, commit } = await gameRepository();
    const gate = () => zerolag(dir, 'gate', 'experiment.yaml', '--base', 'HEAD');
    const refusal = { exitCode: 2, stderr: expect.stringMatching(/^[^\n]*out of cheese[^\n]*$/) };
    write('game.ts', gameWorking(1000).replace("=== 'throw'", "=== 'none'"));
    expect(await gate()).toMatchObject(refusal);
    await commit();
    write('game.ts', gameWorking(1000));
    expect(await gate()).toMatchObject(refusal);
  });

  it('passes the same code unmeasured, has no verdict without time, and refuses an unknown revision', async () => {
    const { dir, write } = await gameRepository();
    const gate = (...args) => zerolag(dir, 'gate', 'experiment.yaml', '--base', ...args);
    write('game.ts', `// Only a comment is new.\n${gameWorking(1000)}`);
    expect(await gate('HEAD')).toMatchObject({ exitCode: 0, stdout: expect.stringContaining('the same code') });
    write('game.ts', gameWorking(1001));
    expect(await gate('HEAD', '--budget', '1ms')).toMatchObject({
      exitCode: 3,
      stdout: expect.stringContaining('time ran out'),
    });
    expect(await gate('v9')).toMatchObject({ exitCode: 2, stderr: expect.stringContaining('no revision "v9"') });
  });
});
