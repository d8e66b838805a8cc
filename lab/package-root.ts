import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';

const root = dirname(createRequire(import.meta.url).resolve('zerolag-lab/package.json'));

/** A file of the installed package. Workers, child processes and bundles start from `dist/`, also under test. */
export function packagePath(...parts: string[]): string {
  return join(root, ...parts);
}
