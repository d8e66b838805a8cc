import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { COUNTER_GAME, folderWith } from '../../lab/plan/experiment/experiment.fixture.ts';

/** The counter game, whose step also works through a loop of this length. */
export function gameWorking(turns) {
  const work = `for (let turn = 0; turn < ${turns}; turn++) state.total = (Math.imul(state.total, 31) + turn) >> 1;`;
  return COUNTER_GAME.replace('if (step !== 30)', `${work}\n    if (step !== 30)`);
}

/** A git repository with `game.ts` and `experiment.yaml` in its one commit. */
export async function gameRepository() {
  const experiment = 'game: game.ts\nduration: 2s\nwarmup: 0\nrepeats: 2\nnetwork: { rtt: 80ms }\n';
  const dir = folderWith({ 'game.ts': gameWorking(1000), 'experiment.yaml': experiment });
  const git = async (...args) => (await execa('git', args, { cwd: dir })).stdout;
  const commit = async () => {
    await git('add', '--all');
    await git('-c', 'user.name=test', '-c', 'user.email=test@example.com', 'commit', '--no-gpg-sign', '-m', 'change');
  };
  await git('init');
  await commit();
  return { dir, git, commit, write: (name, text) => writeFileSync(join(dir, name), text) };
}
