import { fileURLToPath } from 'node:url';
import { defineConfig } from 'vitest/config';

// Tests on real sockets and browsers judge delays, so they never share the host with each other.
const realTime = { fileParallelism: false, testTimeout: 180_000, hookTimeout: 180_000 };

export default defineConfig({
  resolve: { alias: { 'zerolag-lab/engine': fileURLToPath(new URL('engine/index.ts', import.meta.url)) } },
  test: {
    projects: [
      {
        extends: true,
        test: {
          name: 'unit',
          include: ['{engine,netem,relay,clients,reports,lab}/**/*.test.ts'],
          testTimeout: 60_000,
          sequence: { groupOrder: 0 },
        },
      },
      {
        extends: true,
        test: { name: 'e2e', include: ['test/e2e/**/*.test.ts'], ...realTime, sequence: { groupOrder: 1 } },
      },
      {
        extends: true,
        test: { name: 'system', include: ['test/system/**/*.test.ts'], ...realTime, sequence: { groupOrder: 2 } },
      },
    ],
  },
});
