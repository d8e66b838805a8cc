import { writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { sum } from 'd3-array';
import type { Browser, Page } from 'playwright-core';
import {
  inMatchTime,
  joinLogs,
  type PageLog,
  type PlayerPlan,
  type TransportNotice,
  type WatchedWindow,
} from '../../../../../clients/internal.ts';
import type { Address } from '../../../../../netem/index.ts';
import { childFolder } from '../../../../host/child.ts';
import type { FirstFailure } from '../../../../host/waiting.ts';
import { sleepUntil } from '../../../../host/waiting.ts';
import { endpointOf } from '../../../../plan/destination.ts';
import type { ForeignPlan } from '../../../../plan/match-plan.ts';
import { labScript } from '../../bundles.ts';
import type { ScriptedPageReport } from '../../foreign-record.ts';
import { PageDatagrams } from './datagrams.ts';
import { PageCpu } from './page-cpu.ts';
import { PageWorkers } from './page-workers.ts';
import { timeRoundTrips } from './round-trips.ts';

type MatchFacts = ForeignPlan['settings'];

/** What a script's `join` and `play` are given. */
export interface ScriptedPlayer extends MatchFacts {
  /** It has loaded the game's URL. */
  readonly page: Page;
  /** Counted from 0. */
  readonly player: number;
  /** Aborts when the measured time is over. `play` must then return. */
  readonly signal: AbortSignal;
}

export interface ScriptRequest {
  readonly plan: PlayerPlan;
  readonly match: MatchFacts;
  readonly url: string;
  /** The player's own end of its link, for TCP and for UDP. */
  readonly link: Address;
  readonly udpLink: Address;
  /** Null for a page that is not throttled. */
  readonly workerPrelude: string | null;
  /** As one CommonJS module. */
  readonly script: string;
}

type Script = Partial<Record<'join' | 'play', (player: ScriptedPlayer) => unknown>>;

const VIEWPORT = { width: 800, height: 450 };

/** Its first line, and the first place in it that is the user's. */
export function describeThrown(thrown: unknown): string {
  if (!(thrown instanceof Error)) return String(thrown);
  const isUsers = (line: string): boolean => /^\s+at /.test(line) && !/node:|node_modules|runners.live/.test(line);
  const place = thrown.stack?.split('\n').find(isUsers)?.trim();
  return `${stripVTControlCharacters(thrown.message).split('\n')[0]}${place ? `, ${place}` : ''}`;
}

/** One player: a page whose every request goes through its link, and the script that plays in it. */
export class ScriptedPage {
  private readonly over = new AbortController();
  private readonly datagrams: PageDatagrams;
  private readonly sockets = new Set<string>();
  private readonly workers: PageWorkers;
  private script: Script = {};
  private roundTrips: ScriptedPageReport['roundTrips'] = [];
  private origin: number | undefined;
  private playing: Promise<unknown> = Promise.resolve();
  private windows: Promise<ScriptedPageReport['windows']> = Promise.resolve([]);

  private constructor(
    readonly request: ScriptRequest,
    readonly cpu: PageCpu,
    private readonly page: Page,
    private readonly failure: FirstFailure,
  ) {
    this.workers = new PageWorkers(page);
    this.datagrams = new PageDatagrams(request.link, (what) => failure.report(this.error(`page ${what}`)));
  }

  /** It is blank until `load`. */
  static async open(browser: Browser, request: ScriptRequest, failure: FirstFailure): Promise<ScriptedPage> {
    const { link, udpLink, plan } = request;
    // Without the first rule a browser goes round its proxy to reach this machine. WebTransport cannot use a proxy.
    const bypass = `<-loopback>,https://${udpLink.host}:${udpLink.port}`;
    const proxy = { server: `http://${link.host}:${link.port}`, bypass };
    const context = await browser.newContext({ proxy, viewport: VIEWPORT, ignoreHTTPSErrors: true });
    await context.exposeFunction('zerolagTell', (notice: TransportNotice) => opened.datagrams.hear(notice));
    await context.addInitScript(
      `(() => { ${await labScript('foreign-page')}; script.watchPage(${plan.device.frameRate}, ${JSON.stringify(udpLink)}); })()`,
    );
    if (request.workerPrelude) await context.addInitScript(request.workerPrelude);
    const page = await context.newPage();
    const cpu = new PageCpu(page, await context.newCDPSession(page));
    const opened: ScriptedPage = new ScriptedPage(request, cpu, page, failure);
    opened.listen();
    return opened;
  }

  async load(): Promise<void> {
    const { url, link, plan, script } = this.request;
    const file = join(childFolder(), `script-${plan.player}.cjs`);
    writeFileSync(file, script);
    this.script = await this.blaming('script threw while loading', async () => createRequire(file)(file));
    this.roundTrips = await timeRoundTrips(link);
    await this.blaming('page did not load', async () => {
      const response = await this.page.goto(url, { timeout: 0 });
      if (response && !response.ok()) throw `${url} answered with status ${response.status()}`;
    });
  }

  async join(): Promise<void> {
    await this.run('join');
  }

  start(origin: number): void {
    const { plan } = this.request;
    this.origin = origin;
    this.windows = this.blaming('page could not be measured', async () => {
      const [windows] = await Promise.all([this.cpu.follow(plan, origin), this.workers.follow(plan, origin)]);
      return windows;
    });
    this.playing = sleepUntil(origin, this.over.signal).then(() => this.run('play'));
    for (const work of [this.windows, this.playing]) work.catch(this.failure.report);
    sleepUntil(origin + plan.measured.to, this.over.signal).then(() => this.over.abort());
  }

  async stop(): Promise<void> {
    await Promise.all([this.windows, this.playing]);
  }

  async report(): Promise<Omit<ScriptedPageReport, 'slowdown'>> {
    const read = (): string => JSON.stringify((globalThis as unknown as Partial<WatchedWindow>).zerolagLog ?? null);
    const texts = await Promise.all(this.page.frames().map((frame) => frame.evaluate(read)));
    const logs = texts.flatMap((text): PageLog[] => JSON.parse(text) ?? []);
    const origin = this.origin as number;
    return {
      ...joinLogs(logs, origin),
      frames: logs[0].frames.map((at) => at - origin),
      roundTrips: inMatchTime(this.roundTrips, origin),
      windows: await this.windows,
      workers: await this.workers.report(this.request.plan),
      webRtcBytes: await this.webRtcBytes(),
      sockets: [...this.sockets],
    };
  }

  private async webRtcBytes(): Promise<number> {
    const read = (): Promise<number> | undefined => (globalThis as Partial<WatchedWindow>).zerolagReceived?.();
    return sum(await Promise.all(this.page.frames().map((frame) => frame.evaluate(read))));
  }

  private listen(): void {
    const { page } = this;
    const fail = (what: string): void => this.failure.report(this.error(what));
    page.context().on('weberror', (thrown) => fail(`page threw: ${describeThrown(thrown.error())}`));
    page.on('crash', () => fail("page's process died"));
    page.on('close', () => fail('page was closed'));
    page.on('domcontentloaded', () => {
      if (this.origin === undefined) return;
      fail(`page went to ${page.url()} during the match, which loses what it measured. Go there in \`join\``);
    });
    page.on('websocket', (socket) => {
      socket.once('framereceived', () => this.sockets.add(endpointOf(new URL(socket.url()))));
    });
  }

  private run(name: keyof Script): Promise<unknown> {
    const { page, request } = this;
    const { signal } = this.over;
    return this.blaming(`script threw in \`${name}\``, async () => {
      try {
        await this.script[name]?.({ ...request.match, page, player: request.plan.player, signal });
      } catch (error) {
        // A wait that was given the signal ends this way.
        if (!signal.aborted || (error as Error | undefined)?.name !== 'AbortError') throw error;
      }
    });
  }

  private blaming<T>(what: string, work: () => Promise<T>): Promise<T> {
    return work().catch((thrown) => {
      throw this.error(`${what}: ${describeThrown(thrown)}`);
    });
  }

  private error(what: string): Error {
    return new Error(`player ${this.request.plan.player}'s ${what}`);
  }
}
