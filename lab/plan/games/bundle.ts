import { statSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { type BuildFailure, type BuildOptions, type BuildResult, build, formatMessages } from 'esbuild';
import { InputError } from '../../exit.ts';
import type { Cleanup } from '../../host/cleanup.ts';
import { packagePath } from '../../package-root.ts';
import { calibratedEntry } from '../devices/index.ts';
import { inlineWasm } from './wasm.ts';

const BUILT_IN = new Map([['arena', packagePath('dist/clients/arena/index.js')]]);

/** For esbuild: a game gets this lab's engine wherever it lives, with or without a `node_modules` of its own. */
export const engineAliases = {
  'zerolag-lab/engine': packagePath('dist/engine/index.js'),
  'zerolag-lab/client': packagePath('dist/clients/index.js'),
};

/** What any build needs that has a game in it. */
export const gameBuildOptions = { alias: engineAliases, plugins: [inlineWasm] };

/** The absolute path of a built-in game, or of a module given relative to `baseDir`. */
export function gamePath(nameOrPath: string, baseDir: string): string {
  const path = BUILT_IN.get(nameOrPath.toLowerCase()) ?? resolve(baseDir, nameOrPath);
  if (statSync(path, { throwIfNoEntry: false })?.isFile()) return path;
  const builtIn = [...BUILT_IN.keys()].join(', ');
  throw new InputError(
    `there is no game at ${path}: give the path of a game's module, or a built-in game (${builtIn})`,
  );
}

/** The game as one ES module that imports nothing, for Node and browsers alike. */
export async function bundleGame(path: string): Promise<string> {
  return withoutMap(await bundleMappedGame(path));
}

/**
 * That module with its source map inside, so that an exception names the game's own file and line. The map's paths
 * hold for a file in a `Cleanup`'s folder.
 */
export async function bundleMappedGame(path: string): Promise<string> {
  const outfile = join(tmpdir(), 'folder', 'game.mjs');
  const { outputFiles = [] } = await buildGame(path, {
    outfile,
    write: false,
    sourcemap: 'inline',
    sourcesContent: false,
  });
  return outputFiles[0].text;
}

/** Writes such a module where its map's paths hold, until `cleanup` closes. Returns the file's path. */
export async function writeMappedGame(mappedBundle: string, cleanup: Cleanup): Promise<string> {
  const file = join(await cleanup.folder(), 'game.mjs');
  await writeFile(file, mappedBundle);
  return file;
}

export function withoutMap(mappedBundle: string): string {
  return mappedBundle.slice(0, mappedBundle.lastIndexOf('//# sourceMappingURL='));
}

async function buildGame(path: string, options: BuildOptions): Promise<BuildResult> {
  try {
    return await build({
      ...calibratedEntry(path),
      bundle: true,
      format: 'esm',
      platform: 'browser',
      target: 'es2022',
      ...gameBuildOptions,
      // Also drops the comments that name each source file, and with them this machine's paths.
      minifyWhitespace: true,
      logLevel: 'silent',
      ...options,
    });
  } catch (error) {
    const { errors } = error as Partial<BuildFailure>;
    if (!errors) throw error;
    const messages = await formatMessages(errors, { kind: 'error', color: false });
    throw new InputError(`the game ${path} does not build:\n${messages.join('').trimEnd()}`);
  }
}
