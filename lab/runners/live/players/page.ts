import type { ClientEvent, PageReport, PlayerNotice, PlayerOrder, PlayerSetUp } from '../../../../clients/internal.ts';
import type { Address } from '../../../../netem/index.ts';
import { deferred, FirstFailure } from '../../../host/waiting.ts';
import type { OtherBrowser } from '../../../plan/match-plan.ts';
import type { GuestRecord } from '../../runner.ts';
import type { Player, PlayerSupplier } from '../parts.ts';
import type { RelayMatch } from '../servers/relay.ts';
import type { ThreadTime } from './chromium/worker-threads.ts';
import type { Scripts } from './page-server.ts';

/** The lab's client in a browser, whichever that is and whoever has opened it. A method rejects if it has died. */
export interface ClientPage {
  /** Waits for its next notice. */
  next(): Promise<PlayerNotice>;
  tell(order: PlayerOrder): Promise<void>;
  /** A page that hands over nothing at the end gives null. */
  finish(): Promise<WatchedPage | null>;
  close(): Promise<void>;
}

/** What a page hands over, and what the lab saw of it from outside. */
export interface WatchedPage extends PageReport {
  /** What the kernel counted for the Worker's thread in the measured time, in ms. Null where it does not tell. */
  readonly simulatorThread: ThreadTime | null;
  /** The text of a `.cpuprofile`, if one was asked for. */
  readonly profile: string | null;
  readonly guest?: GuestRecord;
}

export interface PageRequest extends PlayerSetUp {
  /** The bundles, with the game in them. */
  readonly scripts: Scripts;
  /** Whether to profile the Worker through the measured time. */
  readonly profile: boolean;
  readonly browser?: OtherBrowser | undefined;
}

export type Pages = PlayerSupplier<PageRequest, ClientPage>;

/** In ms: long enough to outlast the stir of a browser that has just started. */
export const HOST_SCORING_TIME = 1500;

/** The order for a page whose clock is `lead` ms ahead of the lab's. */
export function onOwnClock(order: PlayerOrder, lead: number): PlayerOrder {
  return order.kind === 'start' ? { ...order, origin: order.origin + lead } : order;
}

/** From the text that `LabPage.finish` gives. */
export function readPageReport(text: string): PageReport {
  return JSON.parse(text, (_, value) => (Array.isArray(value?.bytes) ? Uint8Array.from(value.bytes) : value));
}

/** Sends the browser to the player's link. Any candidate left in would let packets pass it by. */
export function throughLink(answer: string, { host, port }: Address): string {
  const lines = answer.split(/\r?\n/).filter((line) => line !== '' && !/^a=(candidate:|end-of-candidates)/.test(line));
  return [...lines, `a=candidate:1 1 UDP 2122317823 ${host} ${port} typ host`, 'a=end-of-candidates', ''].join('\r\n');
}

/** A page as a player on the relay. Its events are passed on as they come, and so outlive a page that dies. */
export async function pagePlayer(
  opening: Promise<ClientPage>,
  { plan, token, address }: PlayerSetUp,
  relay: Pick<RelayMatch, 'answer'>,
  onEvents: (events: ClientEvent[]) => unknown,
): Promise<Player<WatchedPage | null>> {
  const blame = (error: Error): never => {
    throw new Error(`player ${plan.player} crashed: ${error.message}`);
  };
  const page = await opening.catch(blame);
  const [connected, finished, failure] = [deferred(), deferred(), new FirstFailure()];
  let isConnected = false;

  async function answer(offer: string): Promise<{ sdp: string | null; refusal?: string }> {
    try {
      const answered = await relay.answer(token, offer);
      return 'sdp' in answered ? { sdp: throughLink(answered.sdp, address) } : { sdp: null, ...answered };
    } catch (error) {
      // A page that connects again after an outage is refused at times, and then tries once more.
      if (isConnected) return { sdp: null };
      throw error;
    }
  }

  async function follow(): Promise<void> {
    for (;;) {
      const notice = await page.next();
      switch (notice.kind) {
        case 'offer':
          await page.tell({ kind: 'answer', ...(await answer(notice.sdp)) });
          break;
        case 'connected':
          isConnected = true;
          connected.resolve();
          break;
        case 'events':
          await onEvents(notice.events);
          break;
        case 'finished':
          return finished.resolve();
        case 'crashed':
          throw new Error(notice.reason);
      }
    }
  }

  follow().catch(blame).catch(failure.report);
  return {
    // One who comes late connects by itself, in mid-match.
    connect: async () => (plan.joinAt === undefined ? failure.unless(connected.promise) : undefined),
    join: () => page.tell({ kind: 'join' }),
    start: (origin) => page.tell({ kind: 'start', origin }),
    failure: () => failure.happened,
    finished: () => failure.unless(finished.promise),
    report: page.finish,
    close: page.close,
  };
}
