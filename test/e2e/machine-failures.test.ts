import { existsSync, mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, it, vi } from 'vitest';
import { findBrowser, startBrowser } from '../../lab/host/browser.ts';
import { packagePath } from '../../lab/package-root.ts';
import { folderWith } from '../../lab/plan/experiment/experiment.fixture.ts';
import { resultsIn, zerolag } from './zerolag.fixture.ts';

const MAIN = packagePath('dist/lab/cli/main.js');
const SHORT = 'duration: 1s\nwarmup: 0s\nrepeats: 1\ngameOptions: { entities: 0 }\n';
const LONG = 'duration: 10min\nrepeats: 100\n';

const withEnv = (cwd, env, ...args) => execa(process.execPath, [MAIN, ...args], { cwd, env, reject: false });

function program(name, body, dir = folderWith()) {
  writeFileSync(join(dir, name), `#!/bin/sh\n${body}\n`, { mode: 0o755 });
  return join(dir, name);
}

function expectOneLine({ exitCode, stderr }, cause) {
  expect([exitCode, stderr.split('\n')]).toEqual([3, [expect.stringMatching(cause)]]);
}

it('names a temporary folder that cannot be written', async () => {
  const dir = folderWith({ 'e.yaml': SHORT });
  const run = await withEnv(dir, { TMPDIR: join(dir, 'e.yaml') }, 'run', 'e.yaml');
  expectOneLine(run, /temporary folder .*e\.yaml .*TMPDIR/);
});

it('gives no verdict if its output does not fit on the disk, wholly or in part', async () => {
  const dir = folderWith({ 'e.yaml': SHORT });
  await zerolag(dir, 'run', 'e.yaml', '--out', 'run');
  const shell = (line) => execa('sh', ['-c', line, process.execPath, MAIN], { cwd: dir, reject: false });
  expectOneLine(await shell('"$0" "$1" gate run --format junit >/dev/full'), /output could not be written: ENOSPC/);
  const small = 'ulimit -f 1; "$0" "$1" report run';
  expectOneLine(await shell(`${small} --format csv >cut.csv`), /output could not be written: EFBIG/);
  expectOneLine(await shell(small), /EFBIG/);
  expect(await shell('"$0" "$1" report run --format csv | true')).toMatchObject({ exitCode: 0, stderr: '' });
});

it('refuses a folder while a run is using it, and clears up after one that was killed', async () => {
  const dir = folderWith({ 'long.yaml': LONG, 'short.yaml': SHORT });
  const env = { TMPDIR: join(dir, 'tmp') };
  mkdirSync(join(env.TMPDIR, 'zerolag-mine'), { recursive: true });
  const second = (flag) =>
    withEnv(dir, env, 'run', flag === '--resume' ? 'long.yaml' : 'short.yaml', '--out', 'run', flag);
  const first = withEnv(dir, env, 'run', 'long.yaml', '--out', 'run', '--workers', '1');
  try {
    await vi.waitUntil(() => existsSync(join(dir, 'run', 'cells')), { timeout: 60_000 });
    for (const refused of await Promise.all(['--overwrite', '--resume'].map(second))) {
      expect(refused).toMatchObject({ exitCode: 2, stderr: expect.stringContaining(`in use by process ${first.pid}`) });
    }
  } finally {
    first.kill('SIGKILL');
    await first;
  }
  expect(readdirSync(env.TMPDIR)).toHaveLength(2);
  expect((await second('--overwrite')).exitCode).toBe(0);
  expect(readdirSync(env.TMPDIR)).toEqual(['zerolag-mine']);
  expect(readdirSync(join(dir, 'run')).filter((name) => name.startsWith('.'))).toEqual([]);
  expect(resultsIn(dir, 'run').name).toBe('short');
});

it('names a relay that dies at the start', async () => {
  const dies = "if (/relay.process.main/.test(process.argv[1])) throw new Error('planted');";
  const dir = folderWith({ 'e.yaml': SHORT, 'dies.cjs': dies });
  const env = { NODE_OPTIONS: `--require ${join(dir, 'dies.cjs')}` };
  expectOneLine(await withEnv(dir, env, 'run', 'e.yaml', '--runner', 'browser'), /relay did not start.*planted/);
});

it('names a browser that starts and then dies', async () => {
  const dir = folderWith({ 'e.yaml': SHORT });
  // Each of its pages' processes ends at once.
  const env = { CHROME_PATH: program('chromium', `exec "${findBrowser()}" --renderer-cmd-prefix=/bin/false "$@"`) };
  expectOneLine(await withEnv(dir, env, 'run', 'e.yaml', '--runner', 'browser'), /browser runner could not start/);
});

it('passes over a browser that does not start, unless CHROME_PATH names it', async ({ onTestFinished }) => {
  const { browser: real, path } = await startBrowser();
  await real.close();
  const dir = folderWith();
  const stub = program('google-chrome', 'echo "requires the chromium snap to be installed" >&2; exit 1', dir);
  const working = program('google-chrome-stable', `exec "${path}" "$@"`, dir);
  onTestFinished(() => void vi.unstubAllEnvs());
  vi.stubEnv('PATH', `${dir}:${process.env.PATH}`).stubEnv('CHROME_PATH', '');
  const started = await startBrowser();
  await started.browser.close();
  expect(started.path).toBe(working);
  vi.stubEnv('CHROME_PATH', stub);
  await expect(startBrowser()).rejects.toThrow(`The browser ${stub} did not start`);
});
