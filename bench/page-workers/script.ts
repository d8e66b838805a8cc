// Has the page's Workers do their work in turns, and writes what each turn took to the folder in `options.out`.
import { writeFileSync } from 'node:fs';
import { join as joinPath } from 'node:path';
import type { ScriptedPlayer } from '../../lab/index.ts';

/** `options.jobs` has words such as `blob:wasm`: a kind of Worker, and a task. */
const jobsOf = ({ options }: ScriptedPlayer): string[] => String(options.jobs).split(' ');

function time({ page, options }: ScriptedPlayer, job: string): Promise<number> {
  return page.evaluate(`time(...${JSON.stringify(job.split(':'))}, ${options.rounds})`);
}

export async function join(player: ScriptedPlayer): Promise<void> {
  for (const job of jobsOf(player)) await time(player, job);
}

export async function play(player: ScriptedPlayer): Promise<void> {
  const { page, options, signal } = player;
  const jobs = jobsOf(player);
  const times = Object.fromEntries(jobs.map((job): [string, number[]] => [job, []]));
  await page.evaluate("fetch('/')");
  for (let turn = 0; !signal.aborted || turn < jobs.length; turn++) {
    const job = jobs[turn % jobs.length];
    times[job].push(await time(player, job));
  }
  writeFileSync(joinPath(String(options.out), 'times.json'), JSON.stringify(times));
}
