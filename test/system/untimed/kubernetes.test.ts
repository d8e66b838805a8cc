import { execa } from 'execa';
import { expect, it, onTestFinished } from 'vitest';
import { parseAllDocuments } from 'yaml';
import { folderWith } from '../../../lab/plan/experiment/experiment.fixture.ts';
import { spawnRelay } from '../../../relay/internal.ts';
import { zerolag } from '../../e2e/zerolag.fixture.ts';
import { JOB_FILES, PRINT_JOB } from '../job.fixture.ts';
import { startApiServer } from './api-server.fixture.ts';

/** The server warns of any pod in it that the strictest of its security standards would refuse. */
const NAMESPACE =
  'apiVersion: v1\nkind: Namespace\nmetadata: { name: lab, labels: { pod-security.kubernetes.io/warn: restricted } }';

it('a real API server accepts the Job', async () => {
  const call = await startApiServer();
  const { stdout } = await zerolag(folderWith(JOB_FILES), ...PRINT_JOB);
  const [configMapYaml, jobYaml] = stdout.split(/^---\n/m);
  const create = async (path, yaml) => {
    const { status, warning, body } = await call(`${path}?fieldValidation=Strict`, yaml);
    expect({ status, warning }, body).toEqual({ status: 201, warning: undefined });
    return JSON.parse(body);
  };
  await create('/api/v1/namespaces', NAMESPACE);
  await create('/api/v1/namespaces/lab/configmaps', configMapYaml);
  const jobs = '/apis/batch/v1/namespaces/lab/jobs';
  expect((await call(jobs, jobYaml.replace('restartPolicy: Never', 'restartPolicy: Always'))).status).toBe(422);
  const job = await create(jobs, jobYaml);
  expect(job.spec).toMatchObject({ completionMode: 'Indexed', completions: 2 });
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
