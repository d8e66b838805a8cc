import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { execaNode } from 'execa';
import { expect, test } from 'vitest';
import { packagePath } from '../../lab/package-root.ts';
import { hasOutsideData, outsideData, temporaryFile } from '../../netem/link.fixture.ts';

const trace = (...words) => execaNode(packagePath('dist/lab/cli/main.js'), ['trace', ...words], { reject: false });

test('trace prints a summary, and the same figures as JSON', async () => {
  const file = temporaryFile('time_s,rtt_ms\n0,20\n1,\n2,40\n3,90\n');
  const [text, json] = await Promise.all([trace(file), trace(file, '--json')]);
  expect(text.stdout).toContain('1 (25%), the first at 1.0s');
  expect(text.stdout).toContain('p50 40 ms, p95 90 ms, max 90 ms at 3.0s');
  expect(JSON.parse(json.stdout)).toMatchObject({
    sent: 4,
    lost: 1,
    rttP50: 40,
    rttP95: 90,
    duration: 4000,
    durationMs: 4000,
  });
});

test('trace takes a column and a target, and names them in the setting to paste', async () => {
  const file = temporaryFile('host,best_ms,worst_ms\nrouter,1,2\ngame,80,90\n');
  const { stdout } = await trace(file, '--column', 'worst_ms', '--target', 'game');
  expect(stdout).toContain('min 90 ms');
  expect(stdout).toContain('column: "worst_ms", target: "game" }');
});

test('trace refuses a missing file with exit 2 and no stack trace', async () => {
  const { exitCode, stderr } = await trace('no-such-recording.txt');
  expect({ exitCode, stderr }).toEqual({
    exitCode: 2,
    stderr: 'There is no file no-such-recording.txt. Check the path.',
  });
});

test.skipIf(!hasOutsideData)('trace gives the true figures of real recordings', async () => {
  const truths = JSON.parse(readFileSync(join(outsideData, 'truth.json'), 'utf8'));
  expect(truths.length).toBeGreaterThan(0);
  for (const { file, expect: truth } of truths) {
    const { exitCode, stdout, stderr } = await trace(join(outsideData, file), '--json');
    expect(exitCode, `${file} ${stderr}`).toBe(typeof truth === 'string' ? 2 : 0);
    if (typeof truth === 'string') expect(stderr).toContain('holds no probe');
    else {
      const near = Object.entries(truth).map(([name, value]) => [
        name,
        value && expect.closeTo(value, name === 'meanMbit' ? 4 : 2),
      ]);
      expect(JSON.parse(stdout), file).toMatchObject(Object.fromEntries(near));
    }
  }
});
