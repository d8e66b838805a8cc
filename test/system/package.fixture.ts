import { cpSync, mkdirSync, readdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { execa } from 'execa';
import { packagePath } from '../../lab/package-root.ts';

const UNTRACKED = ['.git', 'node_modules', 'dist', 'runs', 'docker-runs', '.cache'];

// `npm test` hands its own settings down, and a user's shell has none of them.
const env = Object.fromEntries(
  Object.entries(process.env).filter(([name]) => !/^npm_(package|lifecycle)|^npm_config_(local_)?prefix$/.test(name)),
);

/** Runs commands in a folder as a user would. */
export const shellIn = (cwd) => execa({ cwd, env, extendEnv: false, all: true });

/** The working tree as a git repository and as a tarball. Packing builds anew, so it must not happen in the checkout. */
export async function release(scratch) {
  const source = join(scratch, 'source');
  cpSync(packagePath(), source, {
    recursive: true,
    filter: (path) => path === packagePath() || !UNTRACKED.includes(basename(path)),
  });
  const $ = shellIn(source);
  await $`git init --quiet`;
  await $`git add --all`;
  await $`git -c user.name=test -c user.email=test@example.invalid -c commit.gpgsign=false commit --quiet -m release`;
  symlinkSync(packagePath('node_modules'), join(source, 'node_modules'));
  await $`npm pack --pack-destination ${scratch}`;
  const tarball = readdirSync(scratch).find((name) => name.endsWith('.tgz'));
  return { tarball: join(scratch, tarball), gitUrl: `git+${pathToFileURL(source)}` };
}

/** A new project with the package in it. */
export async function install(folder, spec, ...options) {
  mkdirSync(folder);
  writeFileSync(join(folder, 'package.json'), '{ "private": true, "type": "module" }');
  await shellIn(folder)`npm install --prefer-offline --no-audit --no-fund ${options} ${spec}`;
  return folder;
}
