import { bisector } from 'd3-array';
import pLimit from 'p-limit';
import type { Browser, ConsoleMessage, Page, Worker } from 'playwright-core';
import {
  type PlayerPlan,
  type Span,
  type Stretch,
  WORKER_NOTICE,
  type WorkerNotice,
} from '../../../../../clients/internal.ts';
import { epochNow, sleepUntil } from '../../../../host/waiting.ts';
import type { WorkersReport } from '../../foreign-record.ts';
import { windowsOf } from '../../windows.ts';
import { threadTime, workerThreads } from '../chromium/worker-threads.ts';

interface Window extends Span {
  worked: number;
  slept: number;
  /** The CPU time of the Workers' threads, for each process of the browser. */
  readonly running: Map<number, number>;
}

const LONGEST_NAME = 80;
const byEnd = bisector((window: Window) => window.to);
/** A browser takes one trace at a time. */
const tracing = pLimit(1);

/** The same in every match, which a port or a blob's id is not. */
function workerName(url: string): string {
  if (/^(blob|data):/.test(url)) return `from a ${url.slice(0, 5)} URL`;
  return url.replace(/^\w+:\/\/[^/]*/, '').slice(0, LONGEST_NAME);
}

/** The processes of a page's frames, which its Workers are threads of. The browser tells them only in a trace. */
async function processesOf(page: Page): Promise<Set<number>> {
  const session = await page.context().newCDPSession(page);
  const events: { name?: string; args?: { data: { frames: { processId: number }[] } } }[] = [];
  session.on('Tracing.dataCollected', ({ value }) => events.push(...value));
  await session.send('Tracing.start', {
    traceConfig: { includedCategories: ['disabled-by-default-devtools.timeline'] },
  });
  await Promise.all([
    new Promise((resolve) => session.once('Tracing.tracingComplete', resolve)),
    session.send('Tracing.end'),
  ]);
  const frames = events.find(({ name }) => name === 'TracingStartedInBrowser')?.args?.data.frames;
  if (!frames) throw new Error('the browser does not tell which process a page is in');
  return new Set(frames.map(({ processId }) => processId));
}

/** Follows a page's Workers: what their throttle says of itself, and what the kernel says of their threads. */
export class PageWorkers {
  private readonly workers = new Map<Worker, { hasThrottle: boolean; endedAt: number }>();
  private readonly shared = new Set<string>();
  private windows: Window[] = [];
  private origin = 0;
  private isCounted = false;

  constructor(private readonly page: Page) {
    page.on('worker', (worker) => {
      const known = { hasThrottle: false, endedAt: Number.POSITIVE_INFINITY };
      this.workers.set(worker, known);
      worker.on('close', () => {
        known.endedAt = epochNow();
      });
    });
    page.on('console', (message) => this.hear(message));
  }

  /** Through the measured time. */
  async follow(plan: PlayerPlan, origin: number): Promise<void> {
    this.origin = origin;
    this.windows = windowsOf(plan).map(({ from, to }) => ({ from, to, worked: 0, slept: 0, running: new Map() }));
    await sleepUntil(origin + plan.measured.from);
    let before = await this.threadTimes();
    for (const { to, running } of this.windows) {
      await sleepUntil(origin + to);
      const after = await this.threadTimes();
      for (const [thread, time] of after) {
        const pid = Number(thread.split('/')[2]);
        running.set(pid, (running.get(pid) ?? 0) + time - (before.get(thread) ?? 0));
      }
      before = after;
    }
  }

  /** Null if the page had none in the measured time. */
  async report({ measured }: PlayerPlan): Promise<WorkersReport | null> {
    const workers = [...this.workers].filter(([, { endedAt }]) => endedAt > this.origin + measured.from);
    if (workers.length === 0 && this.shared.size === 0) return null;
    const own = [...(await tracing(() => processesOf(this.page)))];
    const namesOf = (some: typeof workers): string[] => [...new Set(some.map(([worker]) => workerName(worker.url())))];
    return {
      names: namesOf(workers),
      unthrottled: [...namesOf(workers.filter(([, { hasThrottle }]) => !hasThrottle)), ...this.shared],
      ended: namesOf(workers.filter(([, { endedAt }]) => endedAt < this.origin + measured.to)),
      isCounted: this.isCounted,
      windows: this.windows.map(({ running, worked, slept }) => ({
        worked,
        slept,
        running: own.reduce((total, pid) => total + (running.get(pid) ?? 0), 0),
      })),
    };
  }

  /** Of all Workers in the browser, by their folders in /proc. */
  private async threadTimes(): Promise<Map<string, number>> {
    const times = new Map<string, number>();
    if (this.workers.size === 0) return times;
    for (const thread of await workerThreads(this.page.context().browser() as Browser)) {
      const time = await threadTime(thread);
      if (time) times.set(thread, time.running);
    }
    this.isCounted ||= times.size > 0;
    return times;
  }

  private hear(message: ConsoleMessage): void {
    if (!message.text().startsWith(WORKER_NOTICE)) return;
    const notice: WorkerNotice = JSON.parse(message.text().slice(WORKER_NOTICE.length));
    if ('sharedWorker' in notice) return void this.shared.add(`${workerName(notice.sharedWorker)} (a SharedWorker)`);
    const known = this.workers.get(message.worker() as Worker);
    if (known) known.hasThrottle = true;
    for (const stretch of notice.stretches) this.book(stretch);
  }

  private book([kind, since, length]: Stretch): void {
    const from = since - this.origin;
    const to = from + length;
    for (let index = byEnd.right(this.windows, from); this.windows[index]?.from < to; index++) {
      const window = this.windows[index];
      window[kind] += Math.min(to, window.to) - Math.max(from, window.from);
    }
  }
}
