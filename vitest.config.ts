import { fileURLToPath } from 'node:url';
import { defineConfig } from 'vitest/config';

const alias = { 'zerolag-lab/engine': fileURLToPath(new URL('engine/index.ts', import.meta.url)) };

// A worker keeps its modules from file to file, since loading the lab costs more than most files' tests.
const together = { isolate: false, unstubEnvs: true, unstubGlobals: true };
// These reach only loopback, and extra certificates would double the start-up of each Node that they run.
const local = { ...together, env: { NODE_EXTRA_CA_CERTS: '' } };
// These judge what happens in real time, so they never share the host with each other.
const alone = (groupOrder: number) => ({ fileParallelism: false, sequence: { groupOrder } });

const project = (name: string, files: string, options: object) => ({
  test: { name, include: [`${files}.test.ts`], alias, testTimeout: 180_000, hookTimeout: 180_000, ...options },
});

export default defineConfig({
  test: {
    maxWorkers: '100%',
    projects: [
      project('unit', '{engine,netem,relay,clients,reports,lab}/**/*', local),
      project('e2e', 'test/e2e/**/*', local),
      project('untimed', 'test/system/untimed/*', together),
      project('docker', 'test/system/guest/docker', alone(1)),
      project('realtime', 'test/realtime/**/*', alone(2)),
      project('system', 'test/system/**/*', { ...alone(3), exclude: ['**/untimed/*', '**/guest/docker.test.ts'] }),
    ],
  },
});
