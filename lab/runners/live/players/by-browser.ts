import { Cleanup } from '../../../host/cleanup.ts';
import { everyoneIn, type MatchPlan } from '../../../plan/match-plan.ts';
import type { Kinds } from '../kinds.ts';
import type { Pages } from './page.ts';

/** Starts the browsers that these matches need, for `count` players at once. The host's score is the first one's. */
export function pagesByBrowser(kinds: Kinds, plans: readonly MatchPlan[], count: number): Promise<Pages> {
  const most = (counts: (browser?: string) => boolean): number =>
    plans.reduce((found, plan) => Math.max(found, everyoneIn(plan).filter(({ browser }) => counts(browser)).length), 0);
  const inFirefox = most((browser) => browser === 'firefox');
  if (inFirefox === 0) return kinds.chromium(count);
  // Chromium also has the spectators, and emulates a guest.
  const inChromium = most((browser) => browser !== 'firefox');
  const matches = Math.ceil(count / most(() => true));
  return Cleanup.onFailure(async (cleanup) => {
    const [firefox, chromium] = await Promise.all([
      cleanup.keep('Firefox', kinds.firefox(matches * inFirefox)),
      inChromium > 0 ? cleanup.keep('Chromium', kinds.chromium(matches * inChromium)) : undefined,
    ]);
    return {
      open: (request) => (request.browser === 'firefox' || !chromium ? firefox : chromium).open(request),
      async describe() {
        // Firefox first: Chromium's score is then taken once the stir of both starts is over.
        const described = await firefox.describe();
        if (!chromium) return described;
        const { score, browser } = await chromium.describe();
        return { score, browser: `${browser}, ${described.browser}` };
      },
      close: cleanup.close,
    };
  });
}
