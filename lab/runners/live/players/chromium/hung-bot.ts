import { setTimeout as sleep } from 'node:timers/promises';
import type { CDPSession, Page } from 'playwright-core';
import { FirstFailure } from '../../../../host/waiting.ts';
import { hangMessage, isInBot, STACK_EXPRESSION } from '../../../../plan/games/index.ts';

/** In ms. */
const ASK_EVERY = 2000;
const PATIENCE = 5000;

/** Finds a seeing bot that keeps its page's thread, and where in the game's code it is. */
export class HungBotWatch {
  private readonly hang = new FirstFailure();
  private readonly closed = new AbortController();

  private constructor(
    private readonly page: Page,
    private readonly session: CDPSession,
  ) {
    // Whatever else befalls the page is told by those who wait for it.
    this.watch().then(this.hang.report, () => {});
  }

  /** Before the match, since a thread that is stuck would not let the debugger in. */
  static async open(page: Page): Promise<HungBotWatch> {
    const session = await page.context().newCDPSession(page);
    await session.send('Debugger.enable');
    await session.send('Debugger.setBreakpointsActive', { active: false });
    return new HungBotWatch(page, session);
  }

  /** The page's answer, or an error whose message ends in the stack of the bot that keeps it from answering. */
  unless<T>(answer: Promise<T>): Promise<T> {
    return this.hang.unless(answer);
  }

  close(): void {
    this.closed.abort();
    this.session.detach().catch(() => {});
  }

  private async watch(): Promise<Error> {
    const { signal } = this.closed;
    for (;;) {
      await sleep(ASK_EVERY, null, { signal });
      if (await Promise.race([this.page.evaluate(() => true), sleep(PATIENCE, false, { ref: false })])) continue;
      const stack = await this.stack();
      // A host that stalled leaves the page silent too, but hardly ever in the middle of a bot.
      if (isInBot(stack)) return new Error(stack.replace(/^.*/, hangMessage(stack, PATIENCE)));
    }
  }

  private async stack(): Promise<string> {
    const { session } = this;
    const paused = new Promise<string>((resolve) => {
      session.once('Debugger.paused', ({ callFrames }) => resolve(callFrames[0].callFrameId));
    });
    await session.send('Debugger.pause');
    const asked = { callFrameId: await paused, expression: STACK_EXPRESSION };
    const { result } = await session.send('Debugger.evaluateOnCallFrame', asked);
    await session.send('Debugger.resume');
    return String(result.value);
  }
}
