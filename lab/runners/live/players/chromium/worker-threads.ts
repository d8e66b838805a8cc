import { readdir, readFile } from 'node:fs/promises';
import type { Browser } from 'playwright-core';

export interface ThreadTime {
  /** On a CPU, in ms. */
  readonly running: number;
  /** Ready to run while others had the CPU, in ms. */
  readonly queued: number;
}

/** The folder in /proc of each Worker's thread in the browser. None where there is no /proc. */
export async function workerThreads(browser: Browser): Promise<string[]> {
  if (process.platform !== 'linux') return [];
  const session = await browser.newBrowserCDPSession();
  const { processInfo } = await session.send('SystemInfo.getProcessInfo');
  await session.detach();
  const renderers = processInfo.filter(({ type }) => type === 'renderer');
  return (await Promise.all(renderers.map(({ id }) => workersOf(id)))).flat();
}

/** Processes and threads end at any moment, and then have no files. */
async function workersOf(pid: number): Promise<string[]> {
  const threads = (await readdir(`/proc/${pid}/task`).catch(() => [])).map((id) => `/proc/${pid}/task/${id}`);
  const names = await Promise.all(threads.map((thread) => readFile(`${thread}/comm`, 'utf8').catch(() => '')));
  return threads.filter((_, index) => names[index].startsWith('DedicatedWorker'));
}

/** The scheduler's own account of a thread. Null if it is gone, or if the kernel keeps none. */
export async function threadTime(thread: string): Promise<ThreadTime | null> {
  const [running, queued] = (await readFile(`${thread}/schedstat`, 'utf8').catch(() => '')).split(' ').map(Number);
  return running > 0 ? { running: running / 1e6, queued: queued / 1e6 } : null;
}
