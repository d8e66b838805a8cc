import { fileURLToPath } from 'node:url';
import { defineConfig } from 'vitest/config';

const patient = { testTimeout: 180_000, hookTimeout: 180_000 };
// These judge what happens in real time, so they never share the host with each other.
const alone = { ...patient, fileParallelism: false };

const project = (name: string, files: string, options: object) => ({
  extends: true as const,
  test: { name, include: [`${files}/**/*.test.ts`], ...options },
});

export default defineConfig({
  resolve: { alias: { 'zerolag-lab/engine': fileURLToPath(new URL('engine/index.ts', import.meta.url)) } },
  test: {
    maxWorkers: '100%',
    projects: [
      project('unit', '{engine,netem,relay,clients,reports,lab}', patient),
      project('e2e', 'test/e2e', patient),
      project('realtime', 'test/realtime', { ...alone, sequence: { groupOrder: 1 } }),
      project('system', 'test/system', { ...alone, sequence: { groupOrder: 2 } }),
    ],
  },
});
