import { dirname, join, relative, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { defineConfig } from 'vitest/config';

const root = dirname(fileURLToPath(import.meta.url));

/** Tests import the source and get its build, which Node loads itself: through Vite, they take a quarter longer. */
const built = {
  name: 'built',
  enforce: 'pre',
  resolveId(path: string, importer?: string) {
    if (path === 'zerolag-lab/engine') return join(root, 'dist/engine/index.js');
    if (!importer || !/^\..*(?<!\.fixture|\.test)\.tsx?$/.test(path)) return null;
    return join(root, 'dist', relative(root, resolve(dirname(importer), path))).replace(/\.tsx?$/, '.js');
  },
} as const;
const server = { deps: { external: [/\/dist\//] } };

// A worker keeps its modules from file to file, since loading the lab costs more than most files' tests.
const together = { isolate: false, unstubEnvs: true, unstubGlobals: true };
// These reach only loopback, and extra certificates would double the start-up of each Node that they run.
const local = { ...together, env: { NODE_EXTRA_CA_CERTS: '' } };
// These judge what happens in real time, so they never share the host with each other.
const alone = (groupOrder: number) => ({ fileParallelism: false, sequence: { groupOrder } });

// These wait for what they expect and need no valid cell, so they can share the host with each other.
const PATIENT = 'test/realtime/{browser-faults,connections,game-faults,play,run-browser}';

const project = (name: string, files: string, options: object) => ({
  plugins: [built],
  test: { name, include: [`${files}.test.ts`], server, testTimeout: 180_000, hookTimeout: 180_000, ...options },
});

export default defineConfig({
  test: {
    // Some tests mostly wait for a process or a socket.
    maxWorkers: '200%',
    projects: [
      project('unit', '{engine,netem,relay,clients,reports,lab}/**/*', local),
      project('e2e', 'test/e2e/**/*', local),
      project('untimed', 'test/system/untimed/*', together),
      project('docker', 'test/system/guest/docker', alone(1)),
      project('realtime-patient', PATIENT, { maxWorkers: 3, sequence: { groupOrder: 2 } }),
      project('realtime', 'test/realtime/**/*', { ...alone(3), exclude: [`${PATIENT}.test.ts`] }),
      project('system', 'test/system/**/*', { ...alone(4), exclude: ['**/untimed/*', '**/guest/docker.test.ts'] }),
    ],
  },
});
