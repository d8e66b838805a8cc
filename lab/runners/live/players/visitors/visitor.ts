import { type BirpcReturn, createBirpc } from 'birpc';
import type { WebSocket } from 'ws';
import { DISMISSED, type VisitorPage } from '../../../../../clients/internal.ts';
import { type ClockLead, clockLeadOf } from '../../../../host/clock-lead.ts';
import { within } from '../../../../host/waiting.ts';
import { type ClientPage, onOwnClock, type PageRequest, readPageReport } from '../page.ts';
import type { Scripts } from '../page-server.ts';

/** In ms: for a page to answer, beyond the time that it was asked to work. */
const ANSWER_LIMIT = 3000;
/** In ms, for the same, from a page that has just been opened. */
const FIRST_ANSWER_LIMIT = 30_000;

export interface VisitedPage extends ClientPage {
  /** Compares the clocks again. Its `error` then also covers how far they have drifted apart since the start. */
  clock(): Promise<ClockLead>;
}

/** A browser that has opened a booth's address, on this machine or another, and that the lab calls over a WebSocket. */
export class Visitor {
  private readonly page: BirpcReturn<VisitorPage>;
  private readonly closed: Promise<unknown>;
  private departure: Error | undefined;

  /** `facing` is this machine's address as the browser sees it. `offer` has the booth serve these scripts. */
  constructor(
    private readonly socket: WebSocket,
    readonly facing: string,
    private readonly offer: (scripts: Scripts) => void,
  ) {
    this.page = createBirpc<VisitorPage>(
      {},
      {
        post: (text) => socket.send(text),
        on: (listener) => socket.on('message', listener),
        serialize: JSON.stringify,
        deserialize: (data) => ({ ...JSON.parse(String(data)) }),
        onGeneralError: () => {
          this.drop('its page sent what the lab cannot read');
          return true;
        },
        timeout: -1,
      },
    );
    socket.on('close', (_, reason) => this.leave(String(reason) || 'its page has closed, or has lost the network'));
    this.closed = new Promise((resolve) => socket.on('close', resolve));
  }

  get isGone(): boolean {
    return this.departure !== undefined;
  }

  /** Scores its CPU for that many ms. */
  describe(scoringTime: number): ReturnType<VisitorPage['describe']> {
    return this.promptly(scoringTime + FIRST_ANSWER_LIMIT, (page) => page.describe(scoringTime));
  }

  /** Loads the lab's client for one match. */
  async open({ scripts, profile, browser, ...setUp }: PageRequest): Promise<VisitedPage> {
    const close = (): Promise<void> => this.promptly(ANSWER_LIMIT, (page) => page.clear()).catch(() => {});
    const readClock = (): Promise<ClockLead> => clockLeadOf(() => this.call((page) => page.now()));
    this.offer(scripts);
    const first = await this.call((page) => page.open(setUp))
      .then(readClock)
      .catch(async (error) => {
        await close();
        throw error;
      });
    return {
      next: async () => JSON.parse(await this.call((page) => page.next())),
      tell: (order) => this.call((page) => page.tell(onOwnClock(order, first.lead))),
      async clock() {
        const last = await readClock();
        const error = Math.max(first.error, Math.abs(last.lead - first.lead) + last.error);
        // A page that is busy answers late, which is not its network's doing.
        return { lead: first.lead, error, roundTrip: Math.min(first.roundTrip, last.roundTrip) };
      },
      finish: async () => ({
        ...readPageReport(await this.call((page) => page.finish())),
        simulatorThread: null,
        profile: null,
      }),
      close,
    };
  }

  /** Its page shows the text, and does not come back. */
  async dismiss(text: string): Promise<void> {
    this.leave('its address was opened on another page');
    this.socket.close(DISMISSED, text);
    await within(ANSWER_LIMIT, 'no answer', this.closed).catch(() => this.socket.terminate());
  }

  private async call<T>(ask: (page: BirpcReturn<VisitorPage>) => Promise<T>): Promise<T> {
    return ask(this.page).catch((cause) => {
      throw this.departure ?? new Error(String(cause));
    });
  }

  /** A page that fails at this is of no more use. */
  private promptly<T>(limit: number, ask: (page: BirpcReturn<VisitorPage>) => Promise<T>): Promise<T> {
    return within(limit, 'its page did not answer', this.call(ask)).catch((error: Error) => {
      this.drop(error.message);
      throw error;
    });
  }

  private drop(reason: string): void {
    if (!this.isGone) this.socket.terminate();
    this.leave(reason);
  }

  private leave(reason: string): void {
    this.departure ??= new Error(reason);
    this.page.$close();
  }
}
