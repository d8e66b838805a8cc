import { z } from 'zod';
import { DEVICE_SCORING_TIME } from '../../../../../clients/internal.ts';
import { notify } from '../../../../host/notices.ts';
import { invitationTo } from '../../../../host/site.ts';
import type { ClientPage, PageRequest } from '../page.ts';
import type { Booth } from './booth.ts';
import type { Visitor } from './visitor.ts';

/** In ms. */
export const GUEST_WAIT = { arrival: 600_000, return: 120_000 } as const;

const factsSchema = z.object({
  score: z.number().positive(),
  userAgent: z.string().transform((text) => text.slice(0, 300)),
  timerGrain: z.number().nonnegative(),
});

/** A real device, which someone holds. It may come late, leave in the middle of a match, and come back. */
export class Guest {
  private seated: { readonly visitor: Visitor; readonly facts: z.infer<typeof factsSchema> } | undefined;
  /** It has been waited for in vain, and is not waited for again before each match. */
  private isGivenUp = false;

  /** `name` starts a sentence. */
  constructor(
    readonly name: string,
    private readonly booth: Booth,
    private readonly wait: Record<keyof typeof GUEST_WAIT, number> = GUEST_WAIT,
  ) {}

  get urls(): readonly string[] {
    return this.booth.urls;
  }

  get isSeated(): boolean {
    return this.seated !== undefined && !this.seated.visitor.isGone;
  }

  /** Where its link has to listen. */
  get facing(): string | undefined {
    return this.seated?.visitor.facing;
  }

  /** Asks for it and waits, unless it is there. Gives whether it is. */
  async expect(signal?: AbortSignal): Promise<boolean> {
    if (this.isSeated) return true;
    const limit = this.isGivenUp ? 0 : this.wait[this.seated ? 'return' : 'arrival'];
    if (limit > 0 && !this.booth.visitor) {
      const plea = this.seated
        ? 'has gone. Unlock its screen, or open this again'
        : 'is a real device. Open this on it';
      notify(`${this.name} ${plea} within ${limit / 60_000} min:\n${invitationTo(this.urls)}`);
    }
    const until = performance.now() + limit;
    while (!this.isSeated) {
      const visitor = await this.booth.awaitVisitor(Math.max(0, until - performance.now()), signal);
      if (!visitor) break;
      await this.seat(visitor);
    }
    this.isGivenUp = !this.isSeated;
    return this.isSeated;
  }

  async open(request: PageRequest): Promise<ClientPage> {
    if (!this.seated || !this.isSeated) throw new Error('the guest has gone, and has not come back');
    const { visitor, facts } = this.seated;
    const page = await visitor.open(request);
    return {
      ...page,
      async finish() {
        const report = await page.finish();
        const { roundTrip, error } = await page.clock();
        return report && { ...report, guest: { ...facts, roundTrip, clockError: error } };
      },
    };
  }

  /** Whoever comes back may be another device, so each arrival is scored. */
  private async seat(visitor: Visitor): Promise<void> {
    const facts = factsSchema.safeParse(await visitor.describe(DEVICE_SCORING_TIME).catch(() => null)).data;
    if (!facts) {
      if (!visitor.isGone) await visitor.dismiss('This device could not be measured.');
      return;
    }
    this.seated = { visitor, facts };
    notify(`${this.name} is here, with a score of ${facts.score}. Keep its page in front and its screen on.`);
  }
}
