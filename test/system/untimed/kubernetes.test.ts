import { chmodSync, readdirSync } from 'node:fs';
import { delimiter, join, posix } from 'node:path';
import { execa } from 'execa';
import { expect, it, onTestFinished } from 'vitest';
import { parseAllDocuments } from 'yaml';
import { COUNTER_GAME, folderWith, PING_LOG } from '../../../lab/plan/experiment/experiment.fixture.ts';
import { spawnRelay } from '../../../relay/internal.ts';
import { MAIN, resultsIn, zerolag } from '../../e2e/zerolag.fixture.ts';
import { startApiServer } from './api-server.fixture.ts';

const FILE = `
game: ../src/game.ts
duration: 2s
network: { trace: ../data/ping.txt }
matrix: { seed: [1, 2, 3, 4, 5] }
thresholds: [cancelRate < 1%]
`;
const NAME = 'on $(HOME) "$$" `id`; #1';
/** The server warns of any pod in it that the strictest of its security standards would refuse. */
const NAMESPACE =
  'apiVersion: v1\nkind: Namespace\nmetadata: { name: lab, labels: { pod-security.kubernetes.io/warn: restricted } }';

/** Does what a node would: lays the volumes out under the working folder, and runs the command with its index. */
async function runPod({ containers: [container], volumes }, configMap, index, results) {
  const { items } = volumes.find((volume) => volume.configMap?.name === configMap.metadata.name).configMap;
  const placeOf = (name) =>
    posix.relative(container.workingDir, container.volumeMounts.find((mount) => mount.name === name).mountPath);
  const files = items.map(({ key, path }) => [
    join(placeOf('experiment'), path),
    Buffer.from(configMap.binaryData[key], 'base64'),
  ]);
  const pod = folderWith({ ...Object.fromEntries(files), 'bin/zerolag': `#!/bin/sh\nexec node "${MAIN}" "$@"` });
  chmodSync(join(pod, 'bin/zerolag'), 0o755);
  await execa('ln', ['-s', results, join(pod, placeOf('results'))]);
  const [program, ...args] = [...container.command, ...container.args].map((word) => word.replaceAll('$$', '$'));
  await execa(program, args, {
    cwd: pod,
    env: { JOB_COMPLETION_INDEX: String(index), PATH: join(pod, 'bin') + delimiter + process.env.PATH },
  });
}

it("a real API server accepts the Job, and the Job's command gives shards that merge into a whole run", async () => {
  const call = await startApiServer();
  const dir = folderWith({
    'lab/e.yaml': FILE,
    'src/game.ts': "export { default } from './counter.ts';",
    'src/counter.ts': COUNTER_GAME,
    'data/ping.txt': PING_LOG,
  });
  const experiment = ['lab/e.yaml', '--set', `name='${NAME}'`];
  const { stdout } = await zerolag(
    dir,
    'kubernetes',
    'job',
    ...experiment,
    ...'--shards 3 --image zerolag --claim results --namespace lab'.split(' '),
  );
  const [configMapYaml, jobYaml] = stdout.split(/^---\n/m);
  const create = async (path, yaml) => {
    const { status, warning, body } = await call(`${path}?fieldValidation=Strict`, yaml);
    expect({ status, warning }, body).toEqual({ status: 201, warning: undefined });
    return JSON.parse(body);
  };
  await create('/api/v1/namespaces', NAMESPACE);
  const configMap = await create('/api/v1/namespaces/lab/configmaps', configMapYaml);
  const jobs = '/apis/batch/v1/namespaces/lab/jobs';
  expect((await call(jobs, jobYaml.replace('restartPolicy: Never', 'restartPolicy: Always'))).status).toBe(422);
  const job = await create(jobs, jobYaml);
  expect(job.spec).toMatchObject({ completionMode: 'Indexed', completions: 3 });

  const claim = folderWith();
  // The first index runs twice, as after an eviction.
  for (const index of [0, 1, 2, 0]) await runPod(job.spec.template.spec, configMap, index, claim);
  const shards = join(claim, job.metadata.name);
  expect((await zerolag(shards, 'merge', ...readdirSync(shards), '--out', 'whole')).exitCode).toBe(0);
  await zerolag(dir, 'run', ...experiment, '--out', 'whole');
  expect(resultsIn(shards, 'whole')).toMatchObject({ name: NAME, cells: resultsIn(dir, 'whole').cells });
});

it("real k6 runs the TestRun's script against a relay, in the segments that k6-operator would give its pods", async () => {
  const relay = await spawnRelay({ controlToken: 'a secret of this test alone' });
  onTestFinished(() => relay.close());
  const { control, websocket } = relay.addresses;
  const addresses = ['--control', `127.0.0.1:${control.port}`, '--relay', `127.0.0.1:${websocket.port}`];
  const load = '--matches 4 --duration 3s --profile soak --parallelism 2 --token-secret relay'.split(' ');
  const { stdout } = await zerolag(folderWith(), 'kubernetes', 'load', ...addresses, ...load);
  const [configMap, { kind, spec }] = parseAllDocuments(stdout, { version: '1.1' }).map((document) => document.toJS());
  expect([kind, spec.parallelism, spec.script.configMap.name]).toEqual(['TestRun', 2, configMap.metadata.name]);

  const env = Object.fromEntries(
    spec.runner.env.map(({ name, value }) => [name, value ?? 'a secret of this test alone']),
  );
  const inPod = execa({ cwd: folderWith(configMap.data), env });
  const script = spec.script.configMap.file;
  const segment = (part) =>
    inPod`k6 run --quiet --execution-segment ${part} --execution-segment-sequence 0,1/2,1 ${script}`;
  for (const { stdout: summary } of await Promise.all(['0:1/2', '1/2:1'].map(segment))) {
    expect(summary).toMatch(/commands\.+: [1-9]/);
  }
});
