import { sum } from 'd3-array';
import type { ClientEvent, Reading, Span } from '../../../clients/internal.ts';
import type { AuthorityEvent } from '../../../engine/internal.ts';
import type { LinkAchieved } from '../../../netem/index.ts';
import { type Figure, figureNamed, formatFigure } from '../../../reports/index.ts';
import { measurePlayer, sortedMatch } from '../../measure/measure-player.ts';
import { isIn } from '../../measure/player-events.ts';
import { metricsOf } from '../../measure/tally.ts';
import type { MatchPlan } from '../../plan/match-plan.ts';

export const NETWORKED_FIGURES = [
  'link.rtt.p50',
  'link.loss',
  'rollbackDepth.p95',
  'rollbacksPerSecond',
  'waveDuration.p95',
  'correction.p95',
  'inputLatency.p50',
  'deliveryLatency.p50',
  'staleness.p95',
  'cancelRate',
  'deferRate',
  'revokedEffects',
  'cpuMsPerSecond',
  'chokedShare',
  'frameTime.p95',
  'bytesUpPerSecond',
  'bytesDownPerSecond',
  'hashChecks',
];
export const SPECTATOR_FIGURES = ['link.rtt.p50', 'cpuMsPerSecond', 'frameTime.p95', 'bytesDownPerSecond'];
export const LINEAR_FIGURES = ['frameTime.p50', 'frameTime.p95', 'frameTime.max', 'cpu.view'];

/** All in ms. The span ends a moment ago, so that its commands have met their fate and other pages have reported. */
const SPAN = 5000;
const SETTLING = 500;
/** Staleness looks back to the oldest command that is not shown, which in a choke is long before the span. */
const KEPT = 60_000;

const timeOf = (event: ClientEvent): number => ('at' in event ? event.at : event.to);

/** Keeps a match's latest events, and measures them as a run measures a whole match. Times are match times. */
export class LiveMetrics {
  private readonly events: ClientEvent[][];
  private relay: AuthorityEvent[] = [];

  constructor(
    private readonly plan: MatchPlan,
    private readonly figures: readonly string[],
  ) {
    this.events = plan.players.map(() => []);
  }

  /** A page that was loaded again knows nothing of what the last one awaited. */
  forget(player: number): void {
    this.events[player] = [];
  }

  add(player: number, events: readonly ClientEvent[]): void {
    this.events[player] = withoutOld(this.events[player].concat(events), timeOf);
  }

  addRelay(event: AuthorityEvent): void {
    if (this.relay.push(event) % 1000 === 0) this.relay = withoutOld(this.relay, ({ at }) => at);
  }

  /** The player's latest whole seconds. Null until it has played one. */
  spanOf(player: number): Span | null {
    const frames = this.events[player].filter((event) => event.kind === 'frame');
    if (frames.length === 0) return null;
    const to = Math.floor((frames[frames.length - 1].at - SETTLING) / 1000) * 1000;
    const from = Math.max(to - SPAN, Math.ceil(frames[0].at / 1000) * 1000);
    return from < to ? { from, to } : null;
  }

  read(player: number, measured: Span, link: LinkAchieved | null): Reading[] {
    const players = this.plan.players.map((each) => ({ ...each, client: { ...each.client, measured } }));
    const records = this.events.map((events) => ({ events: withUnresolved(events), record: null, link: null }));
    const record = { failure: null, disturbances: [], relay: this.relay, players: records };
    const checks = this.relay.filter(
      (event) =>
        event.kind === 'hashChecked' && [event.player, event.against].includes(player) && isIn(measured, event.at),
    );
    const { tally } = measurePlayer(sortedMatch({ ...this.plan, players }, record, 'browser'), player, checks.length);
    const metrics = metricsOf({ ...tally, scalars: { ...tally.scalars, 'link.loss': lossIn(link, measured) } });
    return this.figures.map((name) => {
      const { label, definition, unit } = figureNamed(name) as Figure;
      const value = metrics[name] ?? null;
      return { name, label, definition, value, text: formatFigure(value, unit) };
    });
  }
}

function withoutOld<Event>(events: Event[], time: (event: Event) => number): Event[] {
  const latest = events.reduce((most, event) => Math.max(most, time(event)), 0);
  return events.filter((event) => time(event) >= latest - KEPT);
}

/** Or a dead link, which gives no verdicts, would show a cancel rate of 0. */
function withUnresolved(events: readonly ClientEvent[]): ClientEvent[] {
  const waiting = new Map<number, ClientEvent>();
  for (const event of events) {
    if (event.kind === 'issued') waiting.set(event.sequence, { ...event, kind: 'unresolved' });
    else if (event.kind === 'verdict' || event.kind === 'dropped') waiting.delete(event.sequence);
  }
  return [...events, ...waiting.values()];
}

function lossIn(link: LinkAchieved | null, { from, to }: Span): [lost: number, sent: number] {
  const seconds = link ? [link.up, link.down].flatMap((side) => side.seconds.slice(from / 1000, to / 1000)) : [];
  return [sum(seconds, ({ lost }) => lost), sum(seconds, ({ sent }) => sent)];
}
