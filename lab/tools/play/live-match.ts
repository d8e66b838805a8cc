import { EventEmitter } from 'node:events';
import type { PlayerSetUp } from '../../../clients/internal.ts';
import { type AuthorityEvent, matchRules } from '../../../engine/internal.ts';
import { type Proxy as LinkProxy, startProxy } from '../../../netem/index.ts';
import { describeGameError } from '../../plan/games/index.ts';
import type { MatchPlan } from '../../plan/match-plan.ts';
import type { Address, HostedMatch, LocalRelay } from '../../runners/browser/index.ts';
import { joinBot } from './bot.ts';
import { LiveMetrics, NETWORKED_FIGURES } from './live-metrics.ts';
import type { PlayPlan } from './plan-play.ts';

export const LOOPBACK = '127.0.0.1';

interface News {
  started: [origin: number];
  desync: [step: number];
  over: [reason: string];
}

/** One match on the relay, with its bots. People's pages come and go. */
export class LiveMatch extends EventEmitter<News> {
  readonly metrics: LiveMetrics;
  /** When step 0 begins, in ms since the epoch. */
  origin: number | undefined;
  desyncStep: number | undefined;
  isOver = false;
  hosted!: HostedMatch;
  private readonly plan: MatchPlan;
  private readonly parts: { close(): unknown }[] = [];

  private constructor(
    private readonly play: PlayPlan,
    /** Each match has a seed of its own, as a cell's repeats do. */
    private readonly repeat: number,
  ) {
    super();
    this.setMaxListeners(0);
    this.plan = play.cell.plan(repeat);
    this.metrics = new LiveMetrics(this.plan, NETWORKED_FIGURES);
  }

  static async open(play: PlayPlan, repeat: number, relay: LocalRelay): Promise<LiveMatch> {
    const match = new LiveMatch(play, repeat);
    try {
      await match.host(relay);
      return match;
    } catch (error) {
      await match.close();
      throw error;
    }
  }

  /** A new link for a person, perfect until it is impaired. The caller closes it. */
  async seat(player: number, score: number): Promise<{ link: LinkProxy; setUp: PlayerSetUp }> {
    const transport = this.plan.transport === 'websocket' ? 'websocket' : 'webrtc';
    const link = await this.openLink(
      player,
      transport === 'websocket' ? 'tcp' : 'udp',
      this.hosted.addresses[transport],
    );
    const plan = { ...this.play.cell.plan(this.repeat, score).players[player].client, script: [] };
    const address = { host: LOOPBACK, port: link.port };
    return { link, setUp: { plan, token: this.hosted.tokens[player], transport, address } };
  }

  async close(reason = 'The match was ended.'): Promise<void> {
    if (!this.isOver) this.emit('over', reason);
    this.isOver = true;
    await Promise.allSettled(this.parts.splice(0).map(async (part) => part.close()));
  }

  private async host(relay: LocalRelay): Promise<void> {
    const { settings, players } = this.plan;
    const rules = matchRules(this.play.cell.game.module.game, settings);
    this.hosted = await relay.host({ settings, rules, simulates: null }, (event) => this.handleRelay(event));
    this.parts.push(this.hosted);
    this.hosted.over.then(
      () => this.close('The match is over.'),
      (error) => this.close(`The relay stopped: ${error.message}.`),
    );
    const { udp } = (await relay.process()).addresses;
    for (const player of players.keys()) if (!this.play.people.includes(player)) await this.addBot(player, udp);
  }

  private async addBot(player: number, to: Address): Promise<void> {
    const link = await this.openLink(player, 'udp', to);
    this.parts.push(link);
    const { client } = this.plan.players[player];
    const address = { host: LOOPBACK, port: link.port };
    const bot = await joinBot(this.play.cell.game.module, client, this.hosted.tokens[player], address);
    this.parts.push(bot);
    await link.impair();
    this.once('started', (origin) => {
      const playing = bot.play(origin, (event) => this.metrics.add(player, [event]));
      Promise.all([link.start(origin), playing]).catch((error) =>
        this.close(`The bot stopped: ${describeGameError(error)}`),
      );
    });
  }

  private openLink(player: number, protocol: 'tcp' | 'udp', to: Address): Promise<LinkProxy> {
    const { link } = this.plan.players[player];
    // It counts each second, and keeps no sample of each packet, which would add up over an hour.
    const plan = { ...link, measureFrom: link.measureTo };
    return startProxy({ protocol, listen: { host: LOOPBACK, port: 0 }, to, plan });
  }

  private handleRelay(event: AuthorityEvent): void {
    if (event.kind === 'started') {
      this.origin = event.origin;
      this.emit('started', event.origin);
    } else if (event.kind === 'desync') {
      this.desyncStep = event.step;
      this.emit('desync', event.step);
    }
    if (this.origin !== undefined) this.metrics.addRelay({ ...event, at: event.at - this.origin });
  }
}
