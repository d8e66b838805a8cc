import type { WebSocket } from 'ws';
import type { ClientEvent, FromPlayPage, ToPlayPage } from '../../../clients/internal.ts';
import type { Proxy as LinkProxy } from '../../../netem/index.ts';
import { throughLink } from '../../runners/browser/index.ts';
import { type LiveMatch, LOOPBACK } from './live-match.ts';
import { LINEAR_FIGURES, LiveMetrics } from './live-metrics.ts';
import { briefingOf, type PlayPlan } from './plan-play.ts';

/** What all pages share. */
export interface Table {
  readonly play: PlayPlan;
  /** The page that each player has now. */
  readonly visits: Map<number, Visit>;
  /** The match under way, or a new one. */
  match(): Promise<LiveMatch>;
  /** Turns a page's stack into a sentence. */
  explain(failure: string): string;
  log(line: string): void;
}

const NO_WEBRTC = 'If this browser keeps WebRTC off loopback, as Firefox does, add --transport websocket.';

/** One load of the page. A reload is another visit, which takes the same player's place in the same match. */
export class Visit {
  private player = 0;
  private metrics: LiveMetrics | undefined;
  private match: LiveMatch | undefined;
  private link: LinkProxy | undefined;
  private readUntil = 0;
  private hasOffered = false;
  private isConnected = false;
  private readonly undo: (() => void)[] = [];
  /** Messages are handled in turn, and the end comes after them. */
  private turn = Promise.resolve();

  constructor(
    private readonly socket: WebSocket,
    private readonly table: Table,
  ) {
    socket.on('message', (data) => this.inTurn(() => this.handle(JSON.parse(String(data)))));
    // `close` follows every error.
    socket.on('error', () => undefined).on('close', () => this.end('The page was closed.'));
  }

  end(reason: string): Promise<void> {
    this.send({ kind: 'over', reason });
    this.socket.close();
    this.turn = this.turn.then(() => {
      for (const undo of this.undo.splice(0)) undo();
      return this.link?.close();
    });
    return this.turn;
  }

  private inTurn(act: () => Promise<void> | void): void {
    const isOpen = (): boolean => this.socket.readyState === this.socket.OPEN;
    this.turn = this.turn.then(() => (isOpen() ? act() : undefined)).catch((error) => this.fail(error.message));
  }

  private fail(reason: string): void {
    const sentence = `Player ${this.player} stopped: ${reason}`;
    this.table.log(sentence);
    this.end(sentence);
  }

  private send(message: ToPlayPage): void {
    this.socket.send(JSON.stringify(message));
  }

  private async handle(message: FromPlayPage): Promise<void> {
    switch (message.kind) {
      case 'seat':
        return this.seat(message.player, message.score);
      case 'offer':
        return this.answer(message.sdp);
      case 'connected':
        return this.join();
      case 'events':
        return this.measure(message.events);
      case 'finished':
        return void this.end('The match is over.');
      case 'crashed':
        return this.handleCrash(this.table.explain(message.reason));
    }
  }

  private handleCrash(reason: string): void {
    const isWebRtcShut = !this.isConnected && this.hasOffered;
    this.fail(isWebRtcShut ? `${reason}. ${NO_WEBRTC}` : reason);
    // Coming back to this match would meet the same fault.
    if (this.isConnected) this.match?.close(`Player ${this.player} stopped: ${reason}`);
  }

  private async seat(player: number, score: number): Promise<void> {
    const { play, visits } = this.table;
    if (!play.people.includes(player)) {
      return void this.end(`There is no such seat. People play as player ${play.people.join(' or ')}.`);
    }
    const earlier = visits.get(player);
    if (earlier === this) return;
    this.player = player;
    visits.set(player, this);
    await earlier?.end(`Player ${player} was opened in another tab.`);
    const briefing = briefingOf(play, player, score);
    if (play.against === 'nobody') {
      const plan = play.cell.plan(0);
      this.metrics = new LiveMetrics(plan, LINEAR_FIGURES);
      return this.send({ kind: 'alone', briefing, settings: plan.settings, plan: plan.players[0].client });
    }
    const match = await this.table.match();
    const onOver = (reason: string): void => void this.end(reason);
    match.on('over', onOver);
    this.undo.push(() => match.off('over', onOver));
    const { link, setUp } = await match.seat(player, score);
    Object.assign(this, { match, link, metrics: match.metrics });
    match.metrics.forget(player);
    this.send({ kind: 'seated', briefing: match.origin ? { ...briefing, others: [] } : briefing, setUp });
  }

  private async answer(offer: string): Promise<void> {
    const { match, link } = this;
    if (!match || !link) return;
    this.hasOffered = true;
    // A page that connects again after an outage is refused at times, and then tries once more.
    const answer = await match.hosted.answer(match.hosted.tokens[this.player], offer).catch(() => null);
    this.send({ kind: 'answer', sdp: answer && throughLink(answer, { host: LOOPBACK, port: link.port }) });
  }

  /** As in a run, the connection is made over a perfect link, and clocks synchronise over the impaired one. */
  private async join(): Promise<void> {
    const { match, link } = this;
    if (!match || !link || this.isConnected) return;
    this.isConnected = true;
    await link.impair();
    const onStarted = (origin: number): void =>
      this.inTurn(() => link.start(origin).then(() => this.send({ kind: 'start', origin })));
    const onDesync = (step: number): void =>
      this.send({ kind: 'warning', text: `Desync at step ${step}: run zerolag synctest on the game.` });
    match.on('started', onStarted).on('desync', onDesync);
    this.undo.push(() => match.off('started', onStarted).off('desync', onDesync));
    if (match.origin !== undefined) onStarted(match.origin);
    if (match.desyncStep !== undefined) onDesync(match.desyncStep);
    this.inTurn(() => this.send({ kind: 'join' }));
  }

  private async measure(events: ClientEvent[]): Promise<void> {
    const { metrics, player } = this;
    metrics?.add(player, events);
    const span = metrics?.spanOf(player);
    if (!metrics || !span || span.to === this.readUntil) return;
    this.readUntil = span.to;
    const readings = metrics.read(player, span, (await this.link?.achieved()) ?? null);
    this.send({ kind: 'readings', readings, seconds: (span.to - span.from) / 1000 });
  }
}
