// test.mjs PROJECT… [VITEST ARGUMENT…]: sets up what those vitest projects need, and runs them.
import { installAndBuild, provideBrowser, runNode } from './set-up.mjs';

const isProject = (argument) => ['unit', 'e2e', 'realtime', 'system'].includes(argument);
const projects = process.argv.slice(2).filter(isProject);
const others = process.argv.slice(2).filter((argument) => !isProject(argument));

installAndBuild();
if (projects.some((project) => project !== 'unit') && !(await provideBrowser())) {
  console.error(
    'No browser could be installed, so the tests that need one will fail. Install one, or set CHROME_PATH.',
  );
}
if (projects.includes('system')) {
  const { provideSystemTools } = await import('./system-tools.mjs');
  provideSystemTools();
}
const selection = projects.map((project) => `--project=${project}`);
process.exitCode = runNode('node_modules/vitest/vitest.mjs', 'run', ...selection, ...others);
