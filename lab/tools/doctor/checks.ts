import { execa } from 'execa';
import { startBrowser } from '../../host/browser.ts';
import { findK6 } from '../../host/k6.ts';
import { tryNetem } from '../../runners/live/docker/place.ts';
import { composeVersion, engineVersion } from '../../runners/live/docker/prerequisites.ts';
import type { Check } from './examine.ts';

const K6_TIMEOUT_MS = 30_000;

async function browserVersion(): Promise<string> {
  const { browser, path } = await startBrowser();
  const version = browser.version();
  await browser.close();
  return `${version} (${path})`;
}

async function k6Version(): Promise<string> {
  const k6 = findK6();
  const { stdout } = await execa(k6, ['version'], { timeout: K6_TIMEOUT_MS });
  return `${stdout.split(' ')[1]} (${k6})`;
}

export const CHECKS: readonly Check[] = [
  { name: 'Node', neededBy: 'sim', run: async () => process.version },
  { name: 'Browser', neededBy: 'browser', run: browserVersion },
  { name: 'Docker engine', neededBy: 'docker', run: engineVersion },
  { name: 'Compose', neededBy: 'docker', run: composeVersion },
  {
    name: 'netem',
    neededBy: 'docker',
    after: ['Docker engine', 'Compose'],
    run: () => tryNetem().then(() => 'tried in a container'),
  },
  { name: 'k6', neededBy: 'load', run: k6Version },
];
