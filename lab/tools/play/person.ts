import type { WebSocket } from 'ws';
import { type Briefing, type ClientEvent, type PlayerPlan, UNTHROTTLED } from '../../../clients/internal.ts';
import { Cleanup } from '../../host/cleanup.ts';
import type { Link } from '../../runners/live/parts.ts';
import { pagePlayer } from '../../runners/live/players/page.ts';
import { LINEAR_FIGURES, LiveMetrics, SPECTATOR_FIGURES } from './live-metrics.ts';
import type { OpenMatch } from './open-match.ts';
import { briefingOf, type PlayPlan, spectatorBriefing } from './plan-play.ts';
import { Tab } from './tab.ts';

/** What all pages share. */
export interface Lobby {
  readonly play: PlayPlan;
  /** Those whose pages are open. */
  readonly people: Set<Person>;
  /** The match under way, or a new one. */
  match(): Promise<OpenMatch>;
  /** Turns a page's stack into a sentence. */
  explain(failure: string): string;
  log(line: string): void;
}

/** A player or a spectator, for one load of the page. A reload is another, which takes the same place in the match. */
export class Person {
  private readonly tab: Tab;
  private readonly cleanup = new Cleanup();
  /** Null for a spectator; undefined until the page has said. */
  private seat: number | null | undefined;
  private metrics: LiveMetrics | undefined;
  private match: OpenMatch | undefined;
  private link: Link | undefined;
  private readUntil = 0;

  /** `facing` is this machine's address as the browser sees it. */
  constructor(
    socket: WebSocket,
    private readonly facing: string,
    private readonly lobby: Lobby,
  ) {
    this.tab = new Tab(socket, {
      explain: lobby.explain,
      onCrash: (reason) => this.fail(reason),
      onClose: () => this.end('The page was closed.'),
    });
    lobby.people.add(this);
    this.attend().catch((error) => this.fail(error.message));
  }

  /** `seat` is the one to take next, if not this page's own. */
  async end(reason: string, seat?: number): Promise<void> {
    this.tab.send({ kind: 'over', reason, seat });
    this.tab.close();
    this.lobby.people.delete(this);
    this.tellWhoIsAway();
    // The relay would wait a minute for the pages that have gone.
    if (this.match?.isOver && this.present().length === 0) await this.match.close();
    await this.cleanup.close();
  }

  /** The pages that are open in this one's match. */
  private present(): Person[] {
    return [...this.lobby.people].filter(({ match }) => match && match === this.match);
  }

  private tellWhoIsAway(): void {
    if (this.match?.origin === undefined || this.match.isOver) return;
    const present = this.present();
    const players = this.lobby.play.people.filter((other) => !present.some(({ seat }) => seat === other));
    for (const { tab } of present) tab.send({ kind: 'away', players });
  }

  private fail(reason: string): void {
    if (!this.tab.isOpen) return;
    const who = this.seat === undefined ? 'The page' : this.seat === null ? 'A spectator' : `Player ${this.seat}`;
    const sentence = `${who} stopped: ${reason}`;
    this.lobby.log(sentence);
    this.end(sentence);
    // Coming back to this match would meet the same fault.
    if (this.tab.isConnected && this.seat !== null) this.match?.close(sentence);
  }

  private async attend(): Promise<void> {
    const { play, people } = this.lobby;
    const asked = await this.tab.next();
    if (asked.kind === 'watch') {
      if (play.against === 'nobody') return this.end('There is no match to watch: this game is played alone.', 0);
      this.seat = null;
      await this.watch(await this.lobby.match());
    } else if (asked.kind === 'seat') {
      const { player, score } = asked;
      if (!play.people.includes(player)) {
        return this.end(`There is no such seat. People play as player ${play.people.join(' or ')}.`, play.people[0]);
      }
      const earlier = [...people].find(({ seat }) => seat === player);
      this.seat = player;
      await earlier?.end(`Player ${player} was opened in another tab.`);
      if (play.against === 'nobody') await this.playAlone(score);
      else await this.playIn(await this.lobby.match(), player, score);
    }
    await this.end('The match is over.');
  }

  private async playAlone(score: number | null): Promise<void> {
    const { play } = this.lobby;
    const plan = play.cell.plan(0);
    this.metrics = new LiveMetrics(plan, LINEAR_FIGURES);
    const briefing = briefingOf(play, 0, score);
    this.tab.send({ kind: 'alone', briefing, settings: plan.settings, plan: plan.players[0].client });
    for (let said = await this.tab.next(); said.kind === 'events'; said = await this.tab.next())
      await this.measure(said.events);
  }

  private async playIn(match: OpenMatch, seat: number, score: number | null): Promise<void> {
    const { play } = this.lobby;
    this.metrics = match.metrics;
    match.metrics.forget(seat);
    const { client } = play.cell.plan(match.repeat, score ?? undefined).players[seat];
    const plan = { ...client, script: [], ...(score === null && { device: UNTHROTTLED }) };
    await this.takePart(match, plan, briefingOf(play, seat, score));
    match.isOver = true;
  }

  private watch(match: OpenMatch): Promise<void> {
    this.metrics = new LiveMetrics({ ...match.plan, players: [match.spectator] }, SPECTATOR_FIGURES);
    return this.takePart(match, match.spectator.client, spectatorBriefing(this.lobby.play));
  }

  /** From getting a link to the end of the match. */
  private async takePart(match: OpenMatch, plan: PlayerPlan, briefing: Briefing): Promise<void> {
    const { tab } = this;
    this.match = match;
    match.over.promise.then((reason) => this.end(reason));
    const transport = match.plan.transport === 'udp' ? 'webrtc' : match.plan.transport;
    const page = await tab.asClient();
    const admitting = match.admit({
      index: plan.player,
      transport,
      linkHost: this.facing,
      open: (token, address, fallback) => {
        const setUp = { plan, token, transport, address, fallback } as const;
        tab.send({ kind: 'seated', briefing: match.origin ? { ...briefing, others: [] } : briefing, setUp });
        return pagePlayer(Promise.resolve(page), setUp, match.relay, (events) => this.measure(events));
      },
    });
    const participant = await this.cleanup.keep("a page's link", admitting);
    this.link = participant.link;
    this.tellWhoIsAway();
    match.desync.promise.then((step) =>
      tab.send({ kind: 'warning', text: `Desync at step ${step}: run zerolag synctest on the game.` }),
    );
    await Promise.all([match.start(participant), participant.player.finished()]);
  }

  private async measure(events: ClientEvent[]): Promise<void> {
    const { metrics } = this;
    // A spectator's metrics hold nobody else.
    const player = this.seat ?? 0;
    if (!this.tab.isOpen) return;
    metrics?.add(player, events);
    const span = metrics?.spanOf(player);
    if (!metrics || !span || span.to === this.readUntil) return;
    this.readUntil = span.to;
    const readings = metrics.read(player, span, (await this.link?.achieved()) ?? null);
    this.tab.send({ kind: 'readings', readings, seconds: (span.to - span.from) / 1000 });
  }
}
