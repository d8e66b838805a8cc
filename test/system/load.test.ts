import { chmodSync, existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { execa } from 'execa';
import { afterEach, describe, expect, it, vi } from 'vitest';
import { COUNTER_GAME, folderWith } from '../../lab/plan/experiment/experiment.fixture.ts';
import { serveRelay } from '../e2e/relay/served.fixture.ts';
import { MAIN, resultsIn, zerolag } from '../e2e/zerolag.fixture.ts';

afterEach(() => vi.unstubAllEnvs());

const load = (dir, flags) => zerolag(dir, 'load', ...flags.split(' '), '--overwrite');
const ONE_STAGE = '--matches 1 --duration 3s --simulate never';
const column = (cells, name) => cells.map(({ metrics }) => metrics[name]);

async function expectExit(child, exitCode) {
  const ended = await child;
  expect(ended.exitCode, `${ended.stdout}\n${ended.stderr}`).toBe(exitCode);
  return ended;
}

/** A stall of the host rightly makes a run invalid. Only such a run is repeated, up to twice. */
async function undisturbed(start) {
  for (let left = 2; ; left--) {
    const ended = await start();
    if (left === 0 || !ended.stdout.includes('The generator was the limit')) return ended;
  }
}

function untilMeasuring(child) {
  let printed = '';
  child.stderr.on('data', (text) => {
    printed += text;
  });
  return vi.waitUntil(() => printed.includes('Measuring'), { timeout: 60_000, interval: 10 });
}

/** Lets one of a run's processes work for only 100 ms in every 500, from the start of the first stage. */
async function starving(run, pidOf, duration) {
  await untilMeasuring(run);
  for (let time = 0; time < duration; time += 500) {
    process.kill(pidOf(), 'SIGSTOP');
    await sleep(400);
    process.kill(pidOf(), 'SIGCONT');
    await sleep(100);
  }
  return run;
}

/** Names the real k6 by `K6_PATH`, behind a script that notes its process id. */
function traceK6() {
  const dir = folderWith({ k6: '#!/bin/sh\necho $$ > "$(dirname "$0")/pid"\nexec k6 "$@"' });
  chmodSync(join(dir, 'k6'), 0o755);
  vi.stubEnv('K6_PATH', join(dir, 'k6'));
  return () => Number(readFileSync(join(dir, 'pid'), 'utf8'));
}

describe('on its own relay', () => {
  it('admits late players and spectators from k6, and loses no command that it owes', async () => {
    const open = 'players: [{}, {}, { joinAt: 2.5s, leaveAt: 4s }]\nspectators: 3\nthresholds: [joinTime.count >= 4]';
    const dir = folderWith({ 'open.yaml': open });
    await expectExit(
      undisturbed(() => load(dir, 'open.yaml --matches 1 --duration 5s --simulate never --out run')),
      0,
    );
    const [{ metrics }] = resultsIn(dir, 'run').cells;
    expect(metrics).toMatchObject({ 'joinTime.count': 4, 'load.lostCommands': 0, 'load.failedMatches': 0 });
  });

  it('needs no file to ramp k6 up in both modes, and writes results and a report', async () => {
    const dir = folderWith();
    const { stdout } = await expectExit(
      undisturbed(() => load(dir, '--matches 2 --duration 4s --out run')),
      0,
    );
    const { cells } = resultsIn(dir, 'run');
    expect(cells.map(({ params }) => Object.values(params).join())).toEqual([
      'never,1',
      'never,2',
      'always,1',
      'always,2',
    ]);
    for (const { params, metrics } of cells) {
      // Each of two players sends 20 moves and 4 shots a second, for 2 s.
      expect(metrics['forwardLatency.count'] / params.matches).toBeGreaterThan(80);
      expect(metrics['forwardLatency.count'] / params.matches).toBeLessThan(110);
      for (const name of ['relay.cpu', 'relay.memory', 'relay.leastMatchesPerCore', 'relay.eventLoopLag.count']) {
        expect(metrics[name], name).toBeGreaterThan(0);
      }
    }
    expect(column(cells, 'relay.matchesPerCore')).toEqual([null, null, null, null]);
    expect(stdout).toMatch(/At least (\d+) matches per core: too small to tell.* zerolag load .*--matches \1 /);
    expect(readFileSync(join(dir, 'run/report.html'), 'utf8')).toContain('ramp load');
  });

  it("fails a threshold set too tight, in a spike of a user's game", async () => {
    const file = 'game: counter.ts\nprofile: spike\nsimulate: always\nthresholds: [forwardLatency.mean < 0.001ms]';
    const dir = folderWith({ 'load/l.yaml': file, 'load/counter.ts': COUNTER_GAME });
    const run = undisturbed(() => load(dir, 'load/l.yaml --matches 4 --duration 4.5s --out run'));
    expect((await expectExit(run, 1)).stdout).toContain('forwardLatency.mean < 0.001ms');
    const { cells } = resultsIn(dir, 'run');
    expect(column(cells, 'load.matches')).toEqual([1, 4, 1]);
    expect(column(cells, 'load.failedMatches')).toEqual([0, 0, 0]);
    await expectExit(zerolag(dir, 'gate', 'run'), 1);
  });

  it('gives no verdict when the generator was the limit', async () => {
    const [dir, k6] = [folderWith(), traceK6()];
    const run = starving(load(dir, `${ONE_STAGE} --out run`), k6, 2000);
    expect((await expectExit(run, 3)).stdout).toContain('The generator was the limit');
    expect(resultsIn(dir, 'run').cells).toMatchObject([{ status: 'invalid' }]);
  });

  it('has real browsers play a match during the load', async () => {
    const dir = folderWith({ 'l.yaml': 'browser: { network: { rtt: 60ms } }\ngameOptions: { entities: 10 }' });
    await load(dir, 'l.yaml --matches 1 --duration 8s --simulate never --out run');
    const [{ status, reasons, metrics, players }] = resultsIn(dir, 'run').cells;
    // Two browsers can keep a small host from being punctual.
    expect(['ok', 'invalid'], reasons.join()).toContain(status);
    expect(players).toHaveLength(2);
    expect(metrics['deliveryLatency.p50']).toBeGreaterThan(60);
    expect(metrics['forwardLatency.count']).toBeGreaterThan(300);
  });

  it('ends k6 on Ctrl-C, and gives no verdict', async () => {
    const [dir, k6] = [folderWith(), traceK6()];
    const run = load(dir, '--matches 1 --duration 1min --out run');
    await untilMeasuring(run);
    process.kill(-run.pid, 'SIGINT');
    await expectExit(run, 3);
    expect(() => process.kill(k6(), 0)).toThrow('ESRCH');
    expect(resultsIn(dir, 'run')).toMatchObject({ plannedCells: 2, cells: [] });
  });

  it('says how to get k6, and runs nothing without it', async () => {
    const cwd = folderWith();
    const options = { cwd, env: { PATH: cwd }, extendEnv: false, reject: false };
    const { stderr } = await expectExit(execa(process.execPath, [MAIN, 'load', '--out', 'run'], options), 2);
    expect(stderr).toMatch(/k6 was not found.*K6_PATH/);
    expect(existsSync(join(cwd, 'run'))).toBe(false);
  });
});

describe('on a given relay', () => {
  const flagsFor = ({ addresses }, port = 'websocket') =>
    `--control 127.0.0.1:${addresses.control.port} --relay 127.0.0.1:${addresses[port].port}`;

  it('shows the timeouts of a starved relay, which fail the gate, over TLS and under a token', async () => {
    const dir = folderWith();
    const [cert, key] = [join(dir, 'cert.pem'), join(dir, 'key.pem')];
    const subject = ['-subj', '/CN=localhost', '-addext', 'subjectAltName=DNS:localhost'];
    await execa`openssl req -x509 -newkey rsa:2048 -nodes -days 1 ${subject} -out ${cert} -keyout ${key}`;
    vi.stubEnv('ZEROLAG_CONTROL_TOKEN', 'a secret of this test alone\n');
    const relay = await serveRelay('--tls-cert', cert, '--tls-key', key);
    const flags = `${ONE_STAGE} --tls ${flagsFor(relay).replaceAll('127.0.0.1', 'localhost')}`;
    expect((await expectExit(load(dir, flags), 2)).stderr).toMatch(/takes no match.*self.signed/s);

    for (const name of ['SSL_CERT_FILE', 'NODE_EXTRA_CA_CERTS']) vi.stubEnv(name, cert);
    vi.stubEnv('GRPC_DEFAULT_SSL_ROOTS_FILE_PATH', undefined);
    const base = undisturbed(() => load(dir, `${flags} --threshold relay.cpu<100% --out base`));
    await expectExit(base, 0);
    const starved = undisturbed(() => starving(load(dir, `${flags} --out starved`), () => relay.child.pid, 3000));
    await expectExit(starved, 0);
    const [{ metrics }] = resultsIn(dir, 'starved').cells;
    expect(metrics['relay.timeouts']).toBeGreaterThan(10);
    expect(metrics['relay.eventLoopLag.max']).toBeGreaterThan(350);
    expect((await expectExit(zerolag(dir, 'gate', 'starved', '--baseline', 'base'), 1)).stdout).toMatch(/Worse/);
  });

  it('soaks it over UDP from Node, with matches that come and go', async () => {
    const [dir, relay] = [folderWith(), await serveRelay()];
    const soak = '--profile soak --transport udp --matches 3 --duration 6s --match-length 2s --out run';
    const run = undisturbed(() => load(dir, `${soak} ${flagsFor(relay, 'udp')}`));
    await expectExit(run, 0);
    expect(column(resultsIn(dir, 'run').cells, 'load.lostCommands')).toEqual([0, 0, 0, 0]);
    expect(relay.log.filter(({ reason }) => reason === 'finished').length).toBeGreaterThanOrEqual(9);
  });

  it('fails if the relay dies', async () => {
    const [dir, relay] = [folderWith(), await serveRelay()];
    const run = load(dir, `${ONE_STAGE} ${flagsFor(relay)} --out run`);
    await untilMeasuring(run);
    relay.child.kill('SIGKILL');
    await expectExit(run, 3);
    const failed = { status: 'failed', reasons: [expect.stringMatching(/relay stopped answering/)] };
    expect(resultsIn(dir, 'run').cells).toMatchObject([failed]);
  });
});
