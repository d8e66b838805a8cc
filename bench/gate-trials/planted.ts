import { cp, mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { execa } from 'execa';
import { packagePath } from '../../lab/package-root.ts';

/** Arena, with a step that is run, undone and run again whenever `again` holds: the same match, at a known extra cost. */
function arenaSteppingAgain(again: string): string {
  return `import arena from './arena/index.ts';
const { game } = arena;
let before;
function step(world, commands, context) {
  if (${again}) {
    const { words } = world.drones;
    (before ??= words.slice()).set(words);
    game.step(world, commands, context);
    words.set(before);
  }
  game.step(world, commands, context);
}
export default { ...arena, game: { ...game, step } };
`;
}

export const EDITS = {
  // Code that is the very same passes without being measured, so this differs by one constant that changes nothing.
  harmless: arenaSteppingAgain('context.step % 10 === 11'),
  tenthSlower: arenaSteppingAgain('context.step % 10 === 9'),
};

/** A git repository whose last commit holds arena and the release-gate example. Returns the game's module in it. */
export async function committedArena(folder: string): Promise<{ game: string; experiment: string }> {
  await mkdir(folder, { recursive: true });
  const [game, experiment] = [join(folder, 'game.js'), join(folder, 'release-gate.yaml')];
  await cp(packagePath('clients/arena'), join(folder, 'arena'), { recursive: true });
  await cp(packagePath('clients/cost-table.ts'), join(folder, 'cost-table.ts'));
  await cp(packagePath('examples/release-gate.yaml'), experiment);
  await writeFile(game, arenaSteppingAgain('context.step % 10 === 10'));
  const git = execa({ cwd: folder });
  await git`git init --quiet`;
  await git`git add --all`;
  await git`git -c user.name=bench -c user.email=bench@example.com -c commit.gpgsign=false commit --quiet -m base`;
  return { game, experiment };
}
