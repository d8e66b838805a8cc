import { existsSync } from 'node:fs';
import { mkdir, symlink } from 'node:fs/promises';
import { basename, dirname, join, relative } from 'node:path';
import { type ExecaError, execa } from 'execa';
import { InputError } from '../../../exit.ts';
import { packagePath } from '../../../package-root.ts';

/** A built-in game is loaded from the build, but git holds its source. */
export function sourceOf(game: string): string {
  const inBuild = relative(packagePath('dist'), game);
  if (inBuild.startsWith('..')) return game;
  const source = packagePath(inBuild.replace(/\.js$/, '.ts'));
  if (existsSync(source)) return source;
  throw new InputError("A built-in game has no revisions in your repository. Set `game` to your own game's module.");
}

async function git(cwd: string, args: string[], problem: string, env: Record<string, string> = {}): Promise<string> {
  try {
    return (await execa('git', args, { cwd, env })).stdout;
  } catch (error) {
    const { code, stderr } = error as ExecaError;
    if (code === 'ENOENT') throw new InputError('`gate --base` needs git, which is not on the PATH. Install it.');
    throw new InputError(`${problem}\n${stderr}`.trimEnd());
  }
}

/** A revision has no `node_modules`, so it borrows each one that the game's own folder can see. */
async function lendPackages(from: string, to: string, top: string): Promise<void> {
  for (let [own, copy] = [from, to]; ; own = dirname(own)) {
    const [packages, link] = [join(own, 'node_modules'), join(copy, 'node_modules')];
    if (existsSync(packages) && !existsSync(link)) await symlink(packages, link, 'junction');
    if (own === dirname(own)) return;
    if (copy !== top) copy = dirname(copy);
  }
}

/**
 * Writes the revision into a new folder under `scratch`, and returns the game's module there. It goes through an index
 * file of its own, so the working tree, the index and the list of worktrees stay as they are.
 */
export async function checkOut(game: string, revision: string, scratch: string): Promise<string> {
  const folder = dirname(game);
  const outside = `${game} is not in a git repository, so it has no revision to compare with.`;
  const [root, prefix = ''] = (await git(folder, ['rev-parse', '--show-toplevel', '--show-prefix'], outside)).split(
    '\n',
  );
  const unknown = `The repository at ${root} has no revision "${revision}". In a shallow clone, fetch it first.`;
  const tree = await git(root, ['rev-parse', '--verify', '--quiet', '--end-of-options', `${revision}^{tree}`], unknown);
  const copy = join(scratch, 'tree');
  await mkdir(copy, { recursive: true });
  const env = { GIT_INDEX_FILE: join(scratch, 'index') };
  const unreadable = `The revision "${revision}" could not be checked out.`;
  await git(root, ['read-tree', '--no-sparse-checkout', tree], unreadable, env);
  await git(root, ['checkout-index', '--all', `--prefix=${copy}/`], unreadable, env);
  const old = join(copy, prefix, basename(game));
  if (!existsSync(old)) {
    throw new InputError(`The revision "${revision}" has no ${prefix}${basename(game)}. Name one that has the game.`);
  }
  await lendPackages(folder, dirname(old), scratch);
  return old;
}
