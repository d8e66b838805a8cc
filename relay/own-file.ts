import { createRequire } from 'node:module';

/** A file of the installed package, the same from `dist/` and from source. */
export function ownFile(path: string): string {
  return createRequire(import.meta.url)
    .resolve('zerolag-lab/package.json')
    .replace(/package\.json$/, path);
}
