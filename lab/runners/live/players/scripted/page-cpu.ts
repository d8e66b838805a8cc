import type { CDPSession, Page } from 'playwright-core';
import type { PlayerPlan } from '../../../../../clients/internal.ts';
import { sleepUntil } from '../../../../host/waiting.ts';
import { labScript } from '../../bundles.ts';
import type { ScriptedPageReport } from '../../foreign-record.ts';
import { windowsOf } from '../../windows.ts';

/** In ms. */
const SCORING_TIME = 250;
/** The browser's rate is only roughly the slowdown that comes of it, so it is corrected until this near. */
const CALIBRATION = { miss: 0.05, rounds: 3 };
/** A rate further than this from the slowdown would follow a busy host, and not the throttle. */
const MOST_CORRECTION = 1.25;

/** A page's own thread: slows it, freezes it, and reads how much it works. Its Workers are in page-workers.ts. */
export class PageCpu {
  constructor(
    private readonly page: Page,
    private readonly session: CDPSession,
  ) {}

  async score(): Promise<number> {
    return this.page.evaluate(
      `(() => { ${await labScript('score')}; return script.measureScore(${SCORING_TIME}); })()`,
    );
  }

  async setRate(rate: number): Promise<void> {
    await this.session.send('Emulation.setCPUThrottlingRate', { rate });
  }

  /** Finds the rate that gives this slowdown, and leaves the page unthrottled. */
  async rateFor(slowdown: number): Promise<number> {
    let full = await this.score();
    let rate = slowdown;
    for (let round = 0; round < CALIBRATION.rounds; round++) {
      await this.setRate(rate);
      const slow = Math.max(1, await this.score());
      await this.setRate(1);
      // A browser that has just started is still busy, and a low score then would make the rate too high.
      full = Math.max(full, await this.score());
      const excess = full / slow / slowdown;
      if (Math.abs(excess - 1) <= CALIBRATION.miss) break;
      rate = Math.max(1, slowdown / MOST_CORRECTION, Math.min(rate / excess, slowdown * MOST_CORRECTION));
    }
    return rate;
  }

  /** Through the measured time. A freeze is not the game's work. */
  async follow(plan: PlayerPlan, origin: number): Promise<ScriptedPageReport['windows']> {
    await this.session.send('Performance.enable', { timeDomain: 'threadTicks' });
    await sleepUntil(origin + plan.measured.from);
    let before = await this.worked();
    const windows = [];
    for (const { from, to, isFrozen } of windowsOf(plan)) {
      await (isFrozen ? this.freezeUntil(origin + to) : sleepUntil(origin + to));
      const after = await this.worked();
      windows.push({ from, to, busy: isFrozen ? 0 : after - before });
      before = after;
    }
    return windows;
  }

  private async freezeUntil(end: number): Promise<void> {
    await this.page.evaluate((time) => {
      while (performance.timeOrigin + performance.now() < time);
    }, end);
  }

  /** In ms on a CPU, where the throttle does its waiting too. */
  private async worked(): Promise<number> {
    const { metrics } = await this.session.send('Performance.getMetrics');
    const tasks = metrics.find(({ name }) => name === 'TaskDuration');
    if (!tasks) throw new Error('the browser does not tell how long its tasks take');
    return 1000 * tasks.value;
  }
}
