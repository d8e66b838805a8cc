import { cpSync, existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { execa } from 'execa';
import { expect } from 'vitest';
import { packagePath } from '../../lab/package-root.ts';
import { folderWith } from '../../lab/plan/experiment/experiment.fixture.ts';
import manifest from '../../package.json' with { type: 'json' };
import { cacheFolder } from '../../scripts/set-up.mjs';
import { resultsIn } from '../e2e/zerolag.fixture.ts';

const UNTRACKED = ['.git', 'node_modules', 'dist', 'runs', 'docker-runs', '.cache'];

// `npm test` hands its own settings down, and a user's shell has none of them.
const env = Object.fromEntries(
  Object.entries(process.env).filter(([name]) => !/^npm_(package|lifecycle)|^npm_config_(local_)?prefix$/.test(name)),
);

/** Runs commands in a folder as a user would. */
export const shellIn = (cwd) => execa({ cwd, env, extendEnv: false, all: true });

/** Commits a copy of the working tree, and gives its hash. Packing builds anew, so it must not happen in the checkout. */
async function commitCopy(source) {
  cpSync(packagePath(), source, {
    recursive: true,
    filter: (path) => path === packagePath() || !UNTRACKED.includes(basename(path)),
  });
  const $ = shellIn(source);
  await $`git init --quiet`;
  await $`git add --all`;
  await $`git -c user.name=test -c user.email=test@example.invalid -c commit.gpgsign=false commit --quiet -m release`;
  return (await $`git write-tree`).stdout;
}

/** A new project with the package and its scaffold in it. */
async function install(folder, spec, ...options) {
  mkdirSync(folder);
  writeFileSync(join(folder, 'package.json'), '{ "private": true, "type": "module" }');
  await shellIn(folder)`npm install --prefer-offline --no-audit --no-fund ${options} ${spec}`;
  await shellIn(folder)`npx zerolag init`;
}

/**
 * The working tree as a tarball, and installed from that and from git. This takes minutes and two tiers need it, so
 * it is kept until the tree changes.
 */
export function released() {
  const source = mkdtempSync(join(tmpdir(), 'zerolag package '));
  return releasedThrough(source).finally(() => rmSync(source, { recursive: true }));
}

async function releasedThrough(source) {
  const folder = cacheFolder(join('package', `tree ${await commitCopy(source)}`));
  const projects = { tarball: join(folder, 'from tarball'), git: join(folder, 'from git') };
  const tarball = join(folder, `${manifest.name}-${manifest.version}.tgz`);
  if (!existsSync(join(folder, 'whole'))) {
    rmSync(dirname(folder), { recursive: true, force: true });
    mkdirSync(folder, { recursive: true });
    symlinkSync(packagePath('node_modules'), join(source, 'node_modules'));
    await shellIn(source)`npm pack --pack-destination ${folder}`;
    // Nothing but the build from git may depend on install scripts, which npm asks users to approve.
    await install(projects.tarball, tarball, '--ignore-scripts');
    await install(projects.git, `git+${pathToFileURL(source)}`);
    writeFileSync(join(folder, 'whole'), '');
  }
  return { tarball, projects };
}

export async function expectScaffoldReport(project, runner, cellCount, ...options) {
  const out = folderWith();
  await shellIn(project)`npx zerolag run experiment.yaml --runner ${runner} --out ${join(out, 'run')} ${options}`;
  const results = resultsIn(out, 'run');
  expect(results.runner).toBe(runner);
  expect(results.cells.map(({ status }) => status)).toEqual(Array(cellCount).fill('ok'));
  expect(results.cells.at(-1).metrics['rollbackDepth.p50']).toBeGreaterThan(5);
  expect(readFileSync(join(out, 'run/report.html'), 'utf8')).toContain('coin rush');
}
