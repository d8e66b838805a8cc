// From a fresh clone to a report. Arguments go on to `zerolag run`.
import { join } from 'node:path';
import { installAndBuild, provideBrowser, runNode } from './set-up.mjs';

installAndBuild();
const hasBrowser = await provideBrowser();
if (!hasBrowser) {
  console.error(
    'No browser could be installed, so this run uses `sim`: its links and CPU costs are modelled.\n' +
      'For real browsers, install Chrome, Chromium or Edge, or set CHROME_PATH.',
  );
}
const folder = join('runs', `latency-matrix-${new Date().toISOString().replace(/[:.]/g, '-')}`);
const options = ['--runner', hasBrowser ? 'browser' : 'sim', '--out', folder, ...process.argv.slice(2)];
process.exitCode = runNode('dist/lab/cli/main.js', 'run', 'examples/latency-matrix.yaml', ...options);
