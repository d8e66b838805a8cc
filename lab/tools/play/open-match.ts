import { UNTHROTTLED } from '../../../clients/internal.ts';
import { matchRules } from '../../../engine/internal.ts';
import { perfectLink } from '../../../netem/index.ts';
import { deferred } from '../../host/waiting.ts';
import { describeGameError } from '../../plan/games/index.ts';
import type { MatchPlan } from '../../plan/match-plan.ts';
import { Conductor, type Entrant, type Participant } from '../../runners/live/conductor.ts';
import type { Server } from '../../runners/live/parts.ts';
import { THIS_HOST } from '../../runners/live/place.ts';
import type { RelayMatch, Relays } from '../../runners/live/servers/relay.ts';
import { botPlayer } from './bot.ts';
import { LiveMetrics, NETWORKED_FIGURES } from './live-metrics.ts';
import type { PlayPlan } from './plan-play.ts';

/** One match on the relay, with its bots. People's pages come and go. */
export class OpenMatch {
  readonly plan: MatchPlan;
  /** What every spectator gets: a perfect link, and no throttle. Its number follows the last seat's. */
  readonly spectator: MatchPlan['players'][number];
  readonly metrics: LiveMetrics;
  /** Gives the step of the first desync. */
  readonly desync = deferred<number>();
  /** Gives the reason. */
  readonly over = deferred<string>();
  /** It takes no new page. Those in it may still be finishing. */
  isOver = false;
  /** When step 0 begins, in ms since the epoch. */
  origin: number | undefined;
  relay!: RelayMatch;
  /** People take their time. */
  private readonly conductor = new Conductor({ ...THIS_HOST, patience: Number.POSITIVE_INFINITY });

  /** Each match has a seed of its own, as a cell's repeats do. */
  private constructor(
    private readonly play: PlayPlan,
    readonly repeat: number,
  ) {
    this.plan = play.cell.plan(repeat);
    const [{ client, link }] = this.plan.players;
    this.spectator = {
      client: { ...client, player: this.plan.players.length, device: UNTHROTTLED, script: [], freezes: [] },
      link: { ...link, base: perfectLink(), changes: [] },
    };
    this.metrics = new LiveMetrics(this.plan, NETWORKED_FIGURES);
  }

  /** Bots load the game from `botGame`, a path. */
  static async open(play: PlayPlan, repeat: number, relays: Relays, botGame: string): Promise<OpenMatch> {
    const match = new OpenMatch(play, repeat);
    await match.host(relays, botGame).catch(async (error) => {
      await match.close();
      throw error;
    });
    return match;
  }

  /** Gives a player or a spectator a new link. */
  async admit(entrant: Omit<Entrant, 'link'>): Promise<Participant> {
    const isSpectator = entrant.index === this.spectator.client.player;
    const { link } = isSpectator ? this.spectator : this.plan.players[entrant.index];
    const server = isSpectator ? await this.relayForSpectator() : this.relay;
    // It counts each second, and keeps no sample of each packet, which would add up over an hour.
    return this.conductor.admit(server, { ...entrant, link: { ...link, measureFrom: link.measureTo } });
  }

  /** Waits until the player has joined and the match has started. */
  async start(participant: Participant): Promise<void> {
    await this.conductor.start(this.relay, [participant]);
  }

  close(reason = 'The match was ended.'): Promise<void> {
    this.isOver = true;
    this.over.resolve(reason);
    return this.conductor.close();
  }

  private async relayForSpectator(): Promise<Server> {
    const { relay } = this;
    const ticket = await relay.admitSpectator();
    return { ...relay, admit: async (_, transport) => ({ ...(await relay.admit(0, transport)), ticket }) };
  }

  private async host(relays: Relays, botGame: string): Promise<void> {
    const { settings, players } = this.plan;
    const rules = matchRules(this.play.cell.game.module.game, settings);
    const opening = relays.open({
      ...{ settings, rules, simulates: null },
      onEvent: (event) => {
        if (event.kind === 'started') this.origin = event.origin;
        if (event.kind === 'desync') this.desync.resolve(event.step);
        if (this.origin !== undefined) this.metrics.addRelay({ ...event, at: event.at - this.origin });
      },
    });
    this.relay = await this.conductor.host(opening);
    this.relay.finished().then(
      () => this.close('The match is over.'),
      (error) => this.close(`The match stopped: ${error.message}.`),
    );
    for (const player of players.keys()) if (!this.play.people.includes(player)) await this.addBot(player, botGame);
  }

  private async addBot(index: number, game: string): Promise<void> {
    const plan = this.plan.players[index].client;
    const bot = await this.admit({
      index,
      transport: 'udp',
      open: (token, udp) =>
        botPlayer({ game, plan, joining: { relay: { udp }, token } }, (event) => this.metrics.add(index, [event])),
    });
    Promise.all([this.start(bot), bot.player.finished()]).catch((error) =>
      this.close(`The bot stopped: ${describeGameError(error)}`),
    );
  }
}
