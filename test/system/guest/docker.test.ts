// Real Compose, real tc and real browsers: on this machine's Docker if it has netem, else in the guest.
import { existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { execaNode } from 'execa';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { parseAllDocuments } from 'yaml';
import { packagePath } from '../../../lab/package-root.ts';
import { nativeGame } from '../../e2e/native.fixture.ts';
import { MAIN, resultsIn, zerolag } from '../../e2e/zerolag.fixture.ts';
import { JOB_EXPERIMENT, JOB_FILES, JOB_NAME, PRINT_JOB } from '../job.fixture.ts';
import { BUILD_AND_RUN_MS, withDocker } from './with-docker.fixture.ts';

// The guest has one slow CPU, which even an empty frame loop overloads.
const LIGHT = 'gameOptions: { entities: 10 }\nwarmup: 1s\nrepeats: 1\ndevice: { frameRate: 0 }\n';
const MATRIX = `${LIGHT}duration: 6s\nmatrix:\n  network: [{ rtt: 40ms }, { rtt: 160ms, loss: 5% }]\n`;
const SHORT = `${LIGHT}duration: 2s\ntransport: websocket\nrelay: { simulate: always }\nnetwork: { rtt: 80ms }\n`;

const [server, client] = ['server', 'client'].map((name) => `/game/runtime /game/${name}.mjs`);
const NATIVE = nativeGame({
  game: { image: 'own-game:test', server, client, protocol: 'udp' },
  duration: '4s',
  players: [{ network: { rtt: '40ms' } }, { network: { rtt: '200ms' } }],
});

const folder = mkdtempSync(join(tmpdir(), 'zerolag-docker-'));
const project = mkdtempSync(join(tmpdir(), 'zerolag-job-'));
let seen;
const read = (...path) => JSON.parse(readFileSync(join(folder, ...path), 'utf8'));

beforeAll(async () => {
  const job = ['node', packagePath('test/system/guest/drive-docker.mjs')];
  for (const [name, text] of Object.entries(JOB_FILES)) {
    mkdirSync(dirname(join(project, name)), { recursive: true });
    writeFileSync(join(project, name), text);
  }
  const { stdout } = await execaNode(MAIN, PRINT_JOB, { cwd: project });
  const objects = JSON.stringify(parseAllDocuments(stdout, { version: '1.1' }).map((document) => document.toJS()));
  const ended = await withDocker(
    folder,
    { ...NATIVE, 'matrix.yaml': MATRIX, 'short.yaml': SHORT, 'job.json': objects },
    job,
  );
  expect(ended.exitCode, ended.all).toBe(0);
  seen = read('seen.json');
  console.log(seen.whole.output);
}, BUILD_AND_RUN_MS);

afterAll(() => {
  for (const each of [folder, project]) rmSync(each, { recursive: true, force: true });
});

/** Browsers that share one CPU run their timers late, which the lab rightly holds against a cell. Nothing else may be. */
function expectConverged(cell) {
  expect(cell.reasons.filter((reason) => !reason.includes('the host was too busy'))).toEqual([]);
  expect(cell.status).toBe(cell.reasons.length === 0 ? 'ok' : 'invalid');
  expect(cell.metrics.hashChecks).toBeGreaterThan(10);
  expect(cell.metrics['commands.issued']).toBeGreaterThan(50);
  expect(cell.metrics['commands.unresolved']).toBe(0);
  expect(cell.finalHashes).toEqual([expect.any(String)]);
}

test('a matrix of two cells converges in containers', () => {
  const { runner, cells } = read('whole', 'results.json');
  expect(runner).toBe('docker');
  expect(cells).toHaveLength(2);
  for (const cell of cells) expectConverged(cell);
  expect(seen.whole.exitCode).toBe(cells.every(({ status }) => status === 'ok') ? 0 : 3);
  expect(existsSync(join(folder, 'whole', 'report.html'))).toBe(true);
});

test('each cell got the delay and the loss that it asked for', () => {
  const [near, far] = read('whole', 'results.json').cells;
  for (const [{ players, metrics }, rtt] of [
    [near, 40],
    [far, 160],
  ]) {
    // Judged at the link: the game's own round trip adds SCTP's queue under loss, and the guest's late timers.
    for (const { backEnd, up, down } of players.map(({ link }) => link)) {
      expect(backEnd).toBe('netem');
      for (const { delayP50 } of [up, down]) expect(delayP50).toBeGreaterThanOrEqual(rtt / 2 - 5);
    }
    expect(metrics['link.rtt.p50']).toBeGreaterThanOrEqual(rtt);
  }
  expect(near.metrics['link.loss']).toBe(0);
  expect(far.metrics['link.loss']).toBeGreaterThan(0.025);
  expect(far.metrics['link.loss']).toBeLessThan(0.075);
});

test('only hops get NET_ADMIN, none is privileged, and ports are published on loopback only', () => {
  expect(seen.containers).toHaveLength(8);
  for (const { Config, HostConfig, NetworkSettings } of seen.containers) {
    const isHop = Config.Labels['com.docker.compose.service'] === 'hop';
    expect(HostConfig).toMatchObject({ Privileged: false, CapDrop: ['ALL'] });
    expect((HostConfig.CapAdd ?? []).some((name) => name.endsWith('NET_ADMIN'))).toBe(isHop);
    expect(Object.values(NetworkSettings.Ports).flat()).toMatchObject([{ HostIp: '127.0.0.1' }]);
  }
});

test('two runs at once have their own containers, and leave nothing after success or Ctrl-C', () => {
  expect(seen.projects).toHaveLength(2);
  expect(seen.interrupted.output).toContain('Interrupted');
  expect(seen.interrupted.exitCode).toBeOneOf([2, 3]);
  expect(seen.leftovers).toEqual([]);
});

test('docker compose up alone plays an experiment, leaves a report and ends', () => {
  expect(seen.up.exitCode, seen.up.output).toBe(0);
  const [run] = readdirSync(join(folder, 'up'));
  const [cell] = read('up', run, 'results.json').cells;
  expectConverged(cell);
  expect(cell.metrics['link.rtt.p50']).toBeGreaterThanOrEqual(80);
  expect(existsSync(join(folder, 'up', run, 'report.html'))).toBe(true);
});

test("peers on other netcode meet by WebSocket and play by WebRTC in containers, through the kernel's netem", () => {
  expect(seen.otherNetcode.exitCode, seen.otherNetcode.output).toBe(0);
  const [{ runner, players }] = read('other-netcode', 'results.json').cells;
  expect(runner).toBe('docker');
  for (const [player, rtt] of [40, 200].entries()) {
    const { link, metrics } = players[player];
    expect(link.backEnd).toBe('netem');
    expect(metrics['link.rtt.p50']).toBeGreaterThanOrEqual(rtt);
    expect(metrics['game.transit.p50']).toBeGreaterThan(118);
    expect(metrics['deliveryLatency.count']).toBeGreaterThan(0);
  }
  expect(seen.otherNetcode.leftovers).toEqual([]);
});

test("a native game plays in the user's own image, through the kernel's netem, and that image stays", () => {
  expect(seen.native.exitCode, seen.native.output).toBe(0);
  const [{ players, metrics }] = read('native', 'results.json').cells;
  expect(players.map(({ link }) => link.backEnd)).toEqual(['netem', 'netem']);
  expect(players[1].metrics['link.rtt.p50']).toBeGreaterThanOrEqual(200);
  expect(metrics['deliveryLatency.p50']).toBeGreaterThan(100);
  for (const name of ['memory', 'server.memory']) expect(metrics[name]).toBeGreaterThan(10);
  expect(seen.native.images.filter((name) => name.endsWith('-game'))).toEqual(['own-game']);
});

test("the Kubernetes Job's own command runs in the Dockerfile's image, and its shards merge into a whole run", async () => {
  for (const { exitCode, output } of seen.job) expect(exitCode, output).toBe(0);
  const shards = join(folder, 'volumes/results', read('job.json')[1].metadata.name);
  expect(readdirSync(shards)).toEqual(['shard-1', 'shard-2']);
  expect((await zerolag(shards, 'merge', 'shard-1', 'shard-2', '--out', 'whole')).exitCode).toBe(0);
  await zerolag(project, 'run', ...JOB_EXPERIMENT, '--out', 'whole');
  expect(resultsIn(shards, 'whole')).toMatchObject({ name: JOB_NAME, cells: resultsIn(project, 'whole').cells });
});

test('on a kernel without netem no cell runs, and no container is left', ({ skip }) => {
  skip(seen.withoutNetem === null, "netem is taken out of the guest's kernel only");
  expect(seen.withoutNetem).toMatchObject({ exitCode: 2, leftovers: [] });
  expect(seen.withoutNetem.output).toMatch(/qdisc kind is unknown.*sch_netem.*wsl --update.*--runner browser/s);
  expect(existsSync(join(folder, 'refused'))).toBe(false);
});
