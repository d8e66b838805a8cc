import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { parse } from 'yaml';
import { folderWith, PING_LOG } from '../../plan/experiment/experiment.fixture.ts';
import { shardJob } from './job.ts';
import { toYaml } from './objects.ts';

const CALIBRATION = new URL('../../../test/samples/calibration-1.json', import.meta.url);
const OPTIONS = { shards: 2, image: 'zerolag', claim: 'results', cpus: 2, memory: '4Gi' };

function jobFor(text, options = {}, files = {}) {
  const dir = folderWith({ 'lab/e.yaml': `matrix: { seed: [1, 2] }\n${text}`, 'ping.txt': PING_LOG, ...files });
  return shardJob(join(dir, 'lab/e.yaml'), { ...OPTIONS, ...options });
}

it('carries the files that events name, where the experiment expects them', async () => {
  const { objects } = await jobFor('events: [{ at: 1s, network: { trace: ../ping.txt } }]');
  const { volumes, containers } = objects[1].spec.template.spec;
  expect(volumes[0].configMap.items.map(({ path }) => path)).toEqual(['lab/e.yaml', 'ping.txt']);
  expect(containers[0].args.slice(0, 2)).toEqual(['run', 'experiment/lab/e.yaml']);
});

it.each([
  ['sessions.csv', ['e.yaml', 'sessions.csv']],
  ['[{ share: 50% }, { share: 50%, network: { trace: ../ping.txt } }]', ['lab/e.yaml', 'ping.txt']],
  ['{ device: { desktop: 50%, phone.json: 50% } }', ['e.yaml', 'phone.json']],
])('carries the file of the population %s', async (population, paths) => {
  const files = { 'lab/sessions.csv': 'rtt\n20\n80\n', 'lab/phone.json': readFileSync(CALIBRATION, 'utf8') };
  const { objects } = await jobFor(`population: ${population}`, {}, files);
  expect(objects[1].spec.template.spec.volumes[0].configMap.items.map(({ path }) => path)).toEqual(paths);
});

it('needs the files in the image once they are too large for a ConfigMap', async () => {
  const large = [
    'network: { trace: { up: big.up }, rtt: 40ms }',
    { 'lab/big.up': Array.from({ length: 200_000 }, (_, ms) => ms + 1).join('\n') },
  ];
  await expect(jobFor(large[0], {}, large[1])).rejects.toThrow(/ConfigMap holds 1.*--files-at/);
  const { objects } = await jobFor(large[0], { filesAt: '/app/lab' }, large[1]);
  expect(objects.map(({ kind }) => kind)).toEqual(['Job']);
  expect(objects[0].spec.template.spec.containers[0].args[1]).toBe('/app/lab/e.yaml');
});

it('gives another experiment another name, so that neither resumes the other', async () => {
  const [one, other] = [await jobFor('name: Ünï/Code 1'), await jobFor('name: Ünï/Code 1\nduration: 3s')];
  expect(one.folder).toMatch(/^zerolag-n-code-1-[0-9a-f]{8}$/);
  expect(other.folder).not.toBe(one.folder);
});

it('keeps text that YAML 1.1 would take for something else', () => {
  const object = { words: ['on', 'no', '1:30', '1_000', '2'] };
  expect(parse(toYaml([object]), { version: '1.1' })).toEqual(object);
});

it.each([
  [{ shards: 3 }, /has 2 cells/],
  [{ shards: Number.NaN }, /--shards: Write a whole number/],
  [{ name: 'My Job' }, /--name My Job: .*lower-case/],
  [{ memory: '4' }, /--memory 4: .*2Gi/],
  [{ runner: 'docker' }, /no Docker engine/],
  [{ runner: 'browser', set: ['players.1.browser=guest'] }, /No device can reach a pod/],
])('refuses %j', async (options, message) => {
  await expect(jobFor('', options)).rejects.toThrow(message);
});
