import { fileURLToPath } from 'node:url';
import { defineConfig } from 'vitest/config';

const SOURCE = '{engine,netem,relay,clients,reports,lab}';
const alias = { 'zerolag-lab/engine': fileURLToPath(new URL('engine/index.ts', import.meta.url)) };

// A worker keeps its modules from file to file, since loading the lab costs more than most files' tests.
const together = { isolate: false, unstubEnvs: true, unstubGlobals: true };
// These judge what happens in real time, so they never share the host with each other.
const alone = (groupOrder: number) => ({ fileParallelism: false, sequence: { groupOrder } });

const project = (name: string, folder: string, options: object) => ({
  test: { name, include: [`${folder}/**/*.test.ts`], alias, testTimeout: 180_000, hookTimeout: 180_000, ...options },
});

export default defineConfig({
  test: {
    maxWorkers: '100%',
    projects: [
      project('unit', SOURCE, together),
      project('e2e', 'test/e2e', together),
      project('realtime', 'test/realtime', alone(1)),
      project('system', 'test/system', alone(2)),
    ],
  },
});
