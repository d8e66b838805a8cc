import { on } from 'node:events';
import type { WebSocket } from 'ws';
import {
  type ClientEvent,
  type FromPlayPage,
  type PlayerNotice,
  type ToPlayPage,
  UNTHROTTLED,
} from '../../../clients/internal.ts';
import { Cleanup } from '../../host/cleanup.ts';
import { clockLeadOf } from '../../host/clock-lead.ts';
import type { Link } from '../../runners/live/parts.ts';
import { type ClientPage, pagePlayer } from '../../runners/live/players/page.ts';
import { LINEAR_FIGURES, LiveMetrics } from './live-metrics.ts';
import type { OpenMatch } from './open-match.ts';
import { briefingOf, type PlayPlan } from './plan-play.ts';

/** What all pages share. */
export interface Lobby {
  readonly play: PlayPlan;
  /** The page that each player has now. */
  readonly people: Map<number, Person>;
  /** The match under way, or a new one. */
  match(): Promise<OpenMatch>;
  /** Turns a page's stack into a sentence. */
  explain(failure: string): string;
  log(line: string): void;
}

const NO_WEBRTC =
  'If a firewall blocks UDP, or this browser keeps WebRTC off loopback as Firefox does, add --transport auto.';

/** One load of the page. A reload is another, which takes the same player's place in the same match. */
export class Person {
  private readonly messages: AsyncIterator<unknown[]>;
  private readonly cleanup = new Cleanup();
  private player = 0;
  private metrics: LiveMetrics | undefined;
  private match: OpenMatch | undefined;
  private link: Link | undefined;
  private readUntil = 0;
  private hasOffered = false;
  private isConnected = false;

  /** `facing` is this machine's address as the browser sees it. */
  constructor(
    private readonly socket: WebSocket,
    private readonly facing: string,
    private readonly lobby: Lobby,
  ) {
    this.messages = on(socket, 'message');
    socket.on('close', () => this.end('The page was closed.'));
    this.attend().catch((error) => this.fail(error.message));
  }

  /** `seat` is the one to take next, if not this page's own. */
  async end(reason: string, seat?: number): Promise<void> {
    this.send({ kind: 'over', reason, seat });
    this.socket.close();
    this.tellWhoIsAway();
    // The relay would wait a minute for the pages that have gone.
    if (this.match?.isOver && this.present().length === 0) await this.match.close();
    await this.cleanup.close();
  }

  /** The pages that are open in this one's match. */
  private present(): Person[] {
    return [...this.lobby.people.values()].filter(({ match, isOpen }) => isOpen && match && match === this.match);
  }

  private tellWhoIsAway(): void {
    if (this.match?.origin === undefined || this.match.isOver) return;
    const present = this.present();
    const players = this.lobby.play.people.filter((other) => !present.some(({ player }) => player === other));
    for (const person of present) person.send({ kind: 'away', players });
  }

  private get isOpen(): boolean {
    return this.socket.readyState === this.socket.OPEN;
  }

  private fail(reason: string): void {
    if (!this.isOpen) return;
    const sentence = `Player ${this.player} stopped: ${reason}`;
    this.lobby.log(sentence);
    this.end(sentence);
    // Coming back to this match would meet the same fault.
    if (this.isConnected) this.match?.close(sentence);
  }

  private send(message: ToPlayPage): void {
    this.socket.send(JSON.stringify(message));
  }

  private async next(): Promise<FromPlayPage> {
    const message: FromPlayPage = JSON.parse(String((await this.messages.next()).value[0]));
    if (message.kind === 'offer') this.hasOffered = true;
    if (message.kind === 'connected') this.isConnected = true;
    if (message.kind === 'crashed') {
      const reason = this.lobby.explain(message.reason);
      this.fail(this.hasOffered && !this.isConnected ? `${reason}. ${NO_WEBRTC}` : reason);
    }
    return message;
  }

  private async askTime(): Promise<number> {
    this.send({ kind: 'time' });
    const answer = await this.next();
    if (answer.kind !== 'time') throw new Error('its page did not tell the time');
    return answer.now;
  }

  private async attend(): Promise<void> {
    const { play, people } = this.lobby;
    const asked = await this.next();
    if (asked.kind !== 'seat') return;
    const { player, score } = asked;
    if (!play.people.includes(player)) {
      return this.end(`There is no such seat. People play as player ${play.people.join(' or ')}.`, play.people[0]);
    }
    const earlier = people.get(player);
    this.player = player;
    people.set(player, this);
    await earlier?.end(`Player ${player} was opened in another tab.`);
    await (play.against === 'nobody' ? this.playAlone(score) : this.playIn(await this.lobby.match(), score));
    await this.end('The match is over.');
  }

  private async playAlone(score: number | null): Promise<void> {
    const { play } = this.lobby;
    const plan = play.cell.plan(0);
    this.metrics = new LiveMetrics(plan, LINEAR_FIGURES);
    const briefing = briefingOf(play, this.player, score);
    this.send({ kind: 'alone', briefing, settings: plan.settings, plan: plan.players[0].client });
    for (let said = await this.next(); said.kind === 'events'; said = await this.next())
      await this.measure(said.events);
  }

  private async playIn(match: OpenMatch, score: number | null): Promise<void> {
    const { player: index } = this;
    const { play } = this.lobby;
    Object.assign(this, { match, metrics: match.metrics });
    match.metrics.forget(index);
    match.over.promise.then((reason) => this.end(reason));
    const transport = match.plan.transport === 'udp' ? 'webrtc' : match.plan.transport;
    const { client } = play.cell.plan(match.repeat, score ?? undefined).players[index];
    const plan = { ...client, script: [], ...(score === null && { device: UNTHROTTLED }) };
    const { lead } = await clockLeadOf(() => this.askTime());
    const briefing = briefingOf(play, index, score);
    const page: ClientPage = {
      next: () => this.next() as Promise<PlayerNotice>,
      tell: async (order) => this.send(order.kind === 'start' ? { ...order, origin: order.origin + lead } : order),
      finish: async () => null,
      close: async () => {},
    };
    const admitting = match.admit({
      index,
      transport,
      linkHost: this.facing,
      open: (token, address, fallback) => {
        const setUp = { plan, token, transport, address, fallback } as const;
        this.send({ kind: 'seated', briefing: match.origin ? { ...briefing, others: [] } : briefing, setUp });
        return pagePlayer(Promise.resolve(page), setUp, match.relay, (events) => this.measure(events));
      },
    });
    const participant = await this.cleanup.keep(`player ${index}`, admitting);
    this.link = participant.link;
    this.tellWhoIsAway();
    match.desync.promise.then((step) =>
      this.send({ kind: 'warning', text: `Desync at step ${step}: run zerolag synctest on the game.` }),
    );
    await Promise.all([match.start(participant), participant.player.finished()]);
    match.isOver = true;
  }

  private async measure(events: ClientEvent[]): Promise<void> {
    const { metrics, player } = this;
    if (!this.isOpen) return;
    metrics?.add(player, events);
    const span = metrics?.spanOf(player);
    if (!metrics || !span || span.to === this.readUntil) return;
    this.readUntil = span.to;
    const readings = metrics.read(player, span, (await this.link?.achieved()) ?? null);
    this.send({ kind: 'readings', readings, seconds: (span.to - span.from) / 1000 });
  }
}
