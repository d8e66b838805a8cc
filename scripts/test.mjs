// test.mjs PROJECT… [--no-build] [VITEST ARGUMENT…]: sets up what those vitest projects need, and runs them.
import { installAndBuild, provideBrowser, runNode } from './set-up.mjs';

const NEEDS = {
  unit: [],
  e2e: ['browser'],
  realtime: ['browser'],
  untimed: ['browser', 'tools'],
  docker: [],
  system: ['browser', 'tools'],
};

const words = process.argv.slice(2);
const projects = words.filter((word) => Object.hasOwn(NEEDS, word));
const others = words.filter((word) => !projects.includes(word) && word !== '--no-build');
const needs = projects.flatMap((project) => NEEDS[project]);

if (!words.includes('--no-build')) installAndBuild();
if (needs.includes('browser') && !(await provideBrowser())) {
  console.error(
    'No browser could be installed, so the tests that need one will fail. Install one, or set CHROME_PATH.',
  );
}
if (needs.includes('tools')) {
  const { provideSystemTools } = await import('./system-tools.mjs');
  provideSystemTools();
}
const selection = projects.map((project) => `--project=${project}*`);
process.exitCode = runNode('node_modules/vitest/vitest.mjs', 'run', ...selection, ...others);
