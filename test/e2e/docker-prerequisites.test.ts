// What a user without a working Docker is told. The `docker` on the PATH is a script that plays the broken one.
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { execaNode } from 'execa';
import { afterEach, beforeEach, expect, test } from 'vitest';
import { findBrowser } from '../../lab/host/browser.ts';
import { packagePath } from '../../lab/package-root.ts';

const WORKING = `version*) echo linux 27.0.0;; 'compose version'*) echo 2.30.0;;`;

let folder;

beforeEach(() => {
  folder = mkdtempSync(join(tmpdir(), 'zerolag-no-docker-'));
  writeFileSync(join(folder, 'experiment.yaml'), 'duration: 1s\n');
});

afterEach(() => rmSync(folder, { recursive: true }));

function installDocker(cases) {
  writeFileSync(join(folder, 'docker'), `#!/bin/sh\necho "$*" >>'${folder}/calls'\ncase "$*" in ${cases} esac\n`, {
    mode: 0o755,
  });
}

function zerolag(args, env = { PATH: folder }) {
  return execaNode(packagePath('dist/lab/cli/main.js'), args, { cwd: folder, env, reject: false });
}

async function expectRefusal(cause) {
  const { exitCode, stderr } = await zerolag(['run', 'experiment.yaml', '--runner', 'docker', '--out', 'run']);
  expect(stderr).toMatch(cause);
  expect(stderr).toContain('--runner browser');
  expect(stderr).not.toMatch(/^\s+at /m);
  expect(exitCode).toBe(2);
  expect(existsSync(join(folder, 'run'))).toBe(false);
}

test('without Docker, nothing runs', () => expectRefusal(/Docker is not installed/));

test('without an engine, nothing runs', async () => {
  installDocker('*) echo Cannot connect to the Docker daemon >&2; exit 1;;');
  await expectRefusal(/No Docker engine answers: Cannot connect/);
});

test('without Compose, nothing runs', async () => {
  installDocker('version*) echo linux 27.0.0;; *) exit 1;;');
  await expectRefusal(/no Compose plug-in/);
});

test("containers that do not start are reported in Docker's words, and removed", async () => {
  installDocker(`${WORKING} *' up '*) echo all predefined address pools have been fully subnetted >&2; exit 1;;`);
  await expectRefusal(/address pools/);
  expect(readFileSync(join(folder, 'calls'), 'utf8')).toMatch(/ up .*\n.* down /);
});

test('doctor says what works, and how to mend the rest', async () => {
  installDocker('*) exit 1;;');
  const env = { PATH: `${folder}:${process.env.PATH}`, CHROME_PATH: findBrowser(), K6_PATH: join(folder, 'k6') };
  const { exitCode, stdout } = await zerolag(['doctor'], env);
  expect(stdout).toMatch(/^ok +Browser +\d+\./m);
  expect(stdout).toMatch(/^failed +Docker engine .*\n.*Start Docker/m);
  expect(stdout).toMatch(/^untried +netem/m);
  expect(stdout).toMatch(/^failed +k6 +K6_PATH/m);
  expect(stdout).toMatch(/^--runner browser +works$/m);
  expect(stdout).toMatch(/^--runner docker +does not work/m);
  expect(exitCode).toBe(0);
});

test('doctor fails only for what is required', async () => {
  expect((await zerolag(['doctor', '--require', 'sim'])).exitCode).toBe(0);
  expect((await zerolag(['doctor', '--require', 'sim', 'docker'])).exitCode).toBe(2);
});
