// What a fresh clone needs before anything runs. Only Node's own modules may be imported: none else is installed yet.
import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const root = fileURLToPath(new URL('..', import.meta.url));

/** Where something that is slow to make is kept from checkout to checkout. */
export const cacheFolder = (name) => join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'zerolag-lab', name);

/** Runs a program in the checkout, on this terminal, and returns its exit code. */
export function run(program, args, options = {}) {
  return spawnSync(program, args, { cwd: root, stdio: 'inherit', ...options }).status ?? 1;
}

export function runNode(...args) {
  return run(process.execPath, args);
}

function runOrExit(description, status) {
  if (status === 0) return;
  console.error(`Could not ${description}.`);
  process.exit(2);
}

export function installAndBuild() {
  const manifest = readManifest();
  const names = Object.keys({ ...manifest.dependencies, ...manifest.devDependencies });
  if (!names.every((name) => existsSync(join(root, 'node_modules', name)))) {
    // npm is a batch file on Windows, which only a shell starts.
    runOrExit('install the dependencies', run('npm ci --include=dev --no-audit --no-fund', [], { shell: true }));
  }
  runOrExit('build', runNode('scripts/build.mjs'));
}

export function readManifest() {
  return JSON.parse(readFileSync(join(root, 'package.json'), 'utf8'));
}

function installSystemChromium() {
  if (process.getuid?.() !== 0) return false;
  const options = { env: { ...process.env, DEBIAN_FRONTEND: 'noninteractive' } };
  run('apt-get', ['update', '-qq'], options);
  return run('apt-get', ['install', '-qq', '--no-install-recommends', 'chromium'], options) === 0;
}

/** Whether a browser starts, after trying to install one if none did. */
export async function provideBrowser() {
  const { launchBrowser } = await import('../dist/lab/host/browser.js');
  async function starts() {
    try {
      await (await launchBrowser()).close();
      return true;
    } catch (error) {
      if (!process.env.CHROME_PATH) return false;
      console.error(error.message);
      process.exit(2);
    }
  }
  if (await starts()) return true;
  console.error('No Chrome, Chromium or Edge was found that starts: installing Chromium.');
  // The system's package comes first where it can be had, since it brings the libraries that the browser needs.
  if (installSystemChromium() && (await starts())) return true;
  runNode('node_modules/playwright-core/cli.js', 'install', '--no-shell', 'chromium');
  return starts();
}
