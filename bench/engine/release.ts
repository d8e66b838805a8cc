import { pathToFileURL } from 'node:url';
import { packagePath } from '../../lab/package-root.ts';

/** The folder of the first release, which is built from the git history on the first call. */
export async function firstRelease(): Promise<string> {
  const { builtRelease, RELEASES } = await import(pathToFileURL(packagePath('scripts/releases.mjs')).href);
  return builtRelease(RELEASES[0]);
}
