// Has the page's Workers do their work in turns, and writes what each turn took to the folder in `options.out`.
import { writeFileSync } from 'node:fs';
import { join as joinPath } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { ScriptedPlayer } from '../../lab/index.ts';

/** In ms. A core that never rests does the same work a tenth faster, so a Worker rests as often with no throttle. */
const TURN = 100;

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
    const [taken] = await Promise.all([time(player, job), sleep(TURN)]);
    times[job].push(taken);
  }
  writeFileSync(joinPath(String(options.out), 'times.json'), JSON.stringify(times));
}
