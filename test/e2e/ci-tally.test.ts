import { join } from 'node:path';
import { execaNode } from 'execa';
import { expect, test } from 'vitest';
import { packagePath } from '../../lab/package-root.ts';
import { folderWith } from '../../lab/plan/experiment/experiment.fixture.ts';

const NEEDS_DATA = packagePath('netem/model/kernel.test.ts');
const NEEDS_NONE = packagePath('netem/units.test.ts');

test.each([
  ['a skip for want of the data', NEEDS_DATA, 'skipped', 'absent', {}, 0],
  ['a skip although the data is there', NEEDS_DATA, 'skipped', '.', {}, 1],
  ['a skip of a test that needs no data', NEEDS_NONE, 'skipped', 'absent', {}, 1],
  ['a failure without the data', NEEDS_DATA, 'failed', 'absent', { 'test.failed': '' }, 1],
  ['a step that failed before its tests ran', NEEDS_DATA, 'skipped', 'absent', { 'test.failed': '' }, 1],
])('CI counts %s', async (_, name, status, data, marks, failed) => {
  const assertionResults = ['passed', status].map((each) => ({ status: each, fullName: 'it', failureMessages: [] }));
  const dir = folderWith({ 'test.json': JSON.stringify({ testResults: [{ name, assertionResults }] }), ...marks });
  const { stdout, exitCode } = await execaNode(packagePath('.ci/tally.mjs'), [dir, join(dir, data)], { reject: false });
  expect([stdout.split('\n').at(-1), exitCode]).toEqual([`1 passed, ${failed} failed`, failed]);
});
