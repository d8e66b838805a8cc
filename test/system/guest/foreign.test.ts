// A game on another netcode in real containers: on this machine's Docker if it has netem, else in the guest.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { packagePath } from '../../../lab/package-root.ts';
import { folderWith } from '../../../lab/plan/experiment/experiment.fixture.ts';
import { MAIN, resultsIn } from '../../e2e/zerolag.fixture.ts';
import { BUILD_AND_RUN_MS, withDocker } from './with-docker.fixture.ts';

test("the example's server and pages play in containers, through the kernel's netem", {
  timeout: BUILD_AND_RUN_MS,
}, async () => {
  const dir = folderWith();
  const sets = ['network.rtt=200ms', 'repeats=1', 'duration=6s', 'thresholds=[]', 'device.frameRate=10'];
  const run = [
    MAIN,
    'run',
    packagePath('examples/other-netcode/experiment.yaml'),
    '--runner',
    'docker',
    '--out',
    'run',
  ];
  const job = [
    'sh',
    '-c',
    'node "$@"; status=$?; docker ps --all --quiet --filter name=zerolag- >left; exit $status',
    'job',
  ];
  const { exitCode, all } = await withDocker(dir, {}, [...job, ...run, ...sets.flatMap((set) => ['--set', set])]);
  expect(exitCode, all).toBe(0);
  console.log(all);

  const [{ runner, metrics, players }] = resultsIn(dir, 'run').cells;
  expect(runner).toBe('docker');
  for (const { link } of players) {
    expect(link.backEnd).toBe('netem');
    expect(link.up.delayP50).toBeGreaterThanOrEqual(100);
  }
  expect(metrics['link.rtt.p50']).toBeGreaterThanOrEqual(200);
  expect(metrics['deliveryLatency.p50']).toBeGreaterThanOrEqual(200);
  expect(metrics['rollbackDepth.count']).toBeGreaterThan(0);
  expect(metrics.hashChecks).toBeGreaterThan(0);
  expect(readFileSync(join(dir, 'left'), 'utf8')).toBe('');
});
