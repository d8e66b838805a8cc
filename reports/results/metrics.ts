/** `share` is a fraction; `ratio` is a multiple, such as a slowdown; `units` are the game's own distances. */
export type Unit =
  'ms' | 'steps' | 'share' | 'count' | 'ratio' | 'units' | '/s' | 'ms/s' | 'bytes/s' | 'MiB' | 'number';

export interface MetricDefinition {
  readonly name: string;
  /** For a chart's title or a sentence. */
  readonly label: string;
  readonly unit: Unit;
  /** `neither` describes the conditions or the workload: the gate does not judge it. */
  readonly better: 'lower' | 'higher' | 'neither';
  /** A change smaller than this, in the metric's unit, is no change, however large as a share of a figure near zero. */
  readonly floor: number;
  /** A distribution is stored as one figure for each of `STATISTICS`, such as `rollbackDepth.p99`. */
  readonly distribution: boolean;
  /** The kind of run that measures it. */
  readonly kind: 'matches' | 'load';
  readonly definition: string;
}

type Row = readonly [
  name: string,
  label: string,
  unit: Unit,
  better: MetricDefinition['better'],
  floor: number,
  definition: string,
];

// A name that ends in `*` is a distribution.
// biome-ignore format: one row a line reads as the table it is
const MATCH_ROWS = [
  ['rollbackDepth*', 'Rollback depth', 'steps', 'lower', 0.5, 'Steps that the cursor goes back, per rewind. Forward-only waves are not samples.'],
  ['wavesPerSecond', 'Waves', '/s', 'neither', 1, 'Waves that reached the present.'],
  ['rollbacksPerSecond', 'Rollbacks', '/s', 'neither', 1, 'Waves that began with a rewind and reached the present.'],
  ['waveDuration*', 'Wave duration', 'ms', 'lower', 1, 'From a rewind to the publication of its wave.'],
  ['staleness*', 'Staleness', 'ms', 'lower', 4, 'Age of the oldest received command that the view does not show yet (0 if none), sampled on a fixed time grid. It shows a choke, which finished waves hide.'],
  ['chokedShare', 'Choked time', 'share', 'lower', 0.02, 'Share of 1 s windows in which the simulator always had work and ran fewer than `stepRate` steps.'],
  ['commands.issued', 'Commands issued', 'count', 'neither', 1, 'Commands that were scheduled in the measured time and issued.'],
  ['commands.cancellable', 'Commands that lateness cancels', 'count', 'neither', 1, 'Those of them that are `cancel` commands. The rest are `executeLater` commands.'],
  ['commands.onTime', 'Commands on time', 'count', 'neither', 1, 'Commands that ran at the step their author gave them.'],
  ['commands.deferred', 'Commands deferred', 'count', 'neither', 1, 'Late commands that ran at a later step.'],
  ['commands.cancelled', 'Commands cancelled', 'count', 'neither', 1, 'Late commands that the relay cancelled.'],
  ['commands.dropped', 'Commands dropped', 'count', 'lower', 2, 'State updates that were lost or superseded.'],
  ['commands.unresolved', 'Commands unresolved', 'count', 'lower', 0.5, 'Commands that had no verdict when the drain ended.'],
  ['cancelRate', 'Cancel rate', 'share', 'lower', 0.005, '`cancel` commands that never ran ÷ those issued.'],
  ['deferRate', 'Defer rate', 'share', 'lower', 0.005, 'Deferred ÷ issued `executeLater` commands.'],
  ['lostRate', 'Never ran', 'share', 'lower', 0.005, 'Commands of either kind that never ran ÷ those issued. State updates that were dropped are left out.'],
  ['unshownRate', 'Never shown', 'share', 'lower', 0.005, "Commands that a player's screen never showed ÷ all players' commands that ran."],
  ['deliveryLatency*', 'Delivery latency', 'ms', 'lower', 4, "From a command's scheduled time to another player's view."],
  ['inputLatency*', 'Input latency', 'ms', 'lower', 4, "From a command's scheduled time to its author's view."],
  ['inputDelay*', 'Input delay', 'steps', 'neither', 1, "The delay that a player's commands had. It varies only under `inputDelay: auto`."],
  ['joinTime*', 'Join time', 'ms', 'lower', 50, "From a late player's or a spectator's first packet to a view of the present. One who never gets there counts with the time to the end."],
  ['correction*', 'Correction', 'units', 'lower', 0.01, 'Distance between the old and the new prediction of an entity at the same moment, for each entity that a rollback moved.'],
  ['revokedEffects', 'Revoked effects', 'count', 'lower', 2, 'Predicted effects (hits, kills) that were taken back.'],
  ['cpuMsPerSecond', 'CPU cost', 'ms/s', 'lower', 0.05, "The device's simulation time per match second: work plus the throttle's waiting. Modelled in `sim`."],
  ['hostCpuMsPerSecond', 'Host CPU cost', 'ms/s', 'lower', 0.05, "The simulator's work alone, without the throttle's waiting. `null` in `sim`."],
  ['cpu.step', 'CPU in steps', 'ms/s', 'neither', 0.05, "The part of `cpuMsPerSecond` that is work in the game's steps."],
  ['cpu.copy', 'CPU in copies', 'ms/s', 'neither', 0.05, 'The part of `cpuMsPerSecond` that is work in copying states.'],
  ['cpu.hash', 'CPU in hashes', 'ms/s', 'neither', 0.05, 'The part of `cpuMsPerSecond` that is work in hashing states.'],
  ['cpu.waiting', 'Throttle waiting', 'ms/s', 'neither', 0.05, 'The part of `cpuMsPerSecond` that the throttle added.'],
  ['cpu.network', 'CPU in the network', 'ms/s', 'lower', 0.05, "Work on the page's thread in sending and receiving. Not part of `cpuMsPerSecond`."],
  ['cpu.view', 'CPU in the view', 'ms/s', 'lower', 0.05, "Work on the page's thread in frames. Not part of `cpuMsPerSecond`."],
  ['memory', 'Memory', 'MiB', 'lower', 5, 'The most resident memory of a native client and its children, read each second.'],
  ['server.cpuMsPerSecond', 'Server CPU cost', 'ms/s', 'lower', 5, "The CPU time of a native game's server and its children."],
  ['server.memory', 'Server memory', 'MiB', 'lower', 5, "The most resident memory of a native game's server and its children, read each second."],
  ['resimulationRatio', 'Resimulation', 'ratio', 'lower', 0.1, 'Steps simulated ÷ steps played.'],
  ['frameTime*', 'Frame time', 'ms', 'lower', 2, 'Time between frames.'],
  ['clockError*', 'Clock error', 'ms', 'lower', 4, "Distance of the client's estimate from the relay's clock."],
  ['bytesUpPerSecond', 'Upload', 'bytes/s', 'lower', 20, "The game's payload from a player, without transport headers or the lab's own traffic."],
  ['bytesDownPerSecond', 'Download', 'bytes/s', 'lower', 20, "The game's payload to a player, without transport headers or the lab's own traffic."],
  ['link.rtt*', "Game's round trip", 'ms', 'neither', 5, "The round trip achieved on the game's own path, without time spent frozen."],
  ['link.loss', 'Loss', 'share', 'neither', 0.005, 'Packets that the link lost ÷ those sent, per direction. Queue overflow is counted apart.'],
  ['link.overflow', 'Queue overflow', 'share', 'neither', 0.005, 'Packets that a full queue dropped ÷ those sent, per direction.'],
  ['device.slowdown', 'Slowdown', 'ratio', 'neither', 0.1, "The slowdown achieved on the simulator's thread: work plus waiting ÷ work."],
  ['playedShare', 'Time played', 'share', 'neither', 0.02, 'The measured time that had passed when the game was over ÷ `duration`.'],
  ['hashChecks', 'Hash checks', 'count', 'neither', 1, "Comparisons of sealed hashes, the drain's included. A match with none is invalid."],
  ['playableRate', 'Playable matches', 'share', 'higher', 0.02, 'The share of matches in which every player meets `playable`. For one player, the share in which that player does.'],
  ['winRate', 'Win rate', 'share', 'higher', 0.05, "A player's share of matches with the highest `score`. A match in which all are equal counts a half."],
] as const satisfies readonly Row[];

// biome-ignore format: as above
const GAME_ROW = ['game.NAME*', 'NAME', 'number', 'neither', 0.001, "One of the game's own figures: an outcome, with one sample for each player and match, or what it gives the probe's `measure`."] as const satisfies Row;

// biome-ignore format: as above
const LOAD_ROWS = [
  ['load.matches', 'Matches', 'count', 'neither', 1, 'Matches that were played at once.'],
  ['load.failedMatches', 'Failed matches', 'count', 'lower', 0.5, 'Matches that could not be created or played to their end.'],
  ['load.lostCommands', 'Lost commands', 'count', 'lower', 0.5, 'Commands that the relay accepted and never delivered.'],
  ['load.droppedCommands', 'Dropped commands', 'count', 'lower', 1, 'Commands that never reached the relay, as when its socket overflows.'],
  ['load.commandsPerSecond', 'Commands', '/s', 'neither', 1, 'Commands that all players together sent.'],
  ['forwardLatency*', 'Forwarding latency', 'ms', 'lower', 1, "From one player's sending of a command to another's receipt, on the generator's clock."],
  ['relay.timeouts', 'Timeouts by the relay', 'count', 'lower', 1, 'Commands that were sent in time and that the relay judged late.'],
  ['relay.timeoutRate', 'Relay timeout rate', 'share', 'lower', 0.001, '`relay.timeouts` ÷ commands sent.'],
  ['relay.cpu', 'Relay CPU', 'share', 'lower', 0.01, "The relay's CPU time, as a share of one core."],
  ['relay.memory', 'Relay memory', 'MiB', 'lower', 10, "The relay's resident memory."],
  ['relay.heap', 'Relay heap', 'MiB', 'lower', 5, "The relay's JavaScript heap in use."],
  ['relay.eventLoopLag*', 'Event-loop lag', 'ms', 'lower', 1, "How late the relay's timers ran."],
  ['relay.packetsPerSecond', 'Relay packets', '/s', 'neither', 1, 'Packets that the relay moved.'],
  ['relay.matchesPerCore', 'Matches per core', 'count', 'higher', 5, "The matches at which a line fitted to the relay's CPU over a ramp reaches one core. Null if the load was too small to tell."],
  ['relay.leastMatchesPerCore', 'Matches per core, at least', 'count', 'neither', 5, "Matches ÷ `relay.cpu` at the largest valid stage below the relay's limit."],
  ['generator.lag*', 'Generator lag', 'ms', 'neither', 1, 'How long after its scheduled time the generator sent a command.'],
  ['generator.cpu', 'Generator CPU', 'share', 'neither', 0.01, "The generator's CPU time, as a share of one core."],
] as const satisfies readonly Row[];

export const STATISTICS = ['count', 'mean', 'p50', 'p95', 'p99', 'max'] as const;
export type Statistic = (typeof STATISTICS)[number];

type Starred<Name> = Name extends `${infer Stem}*` ? Stem : never;
/** The distributions that a match measures. */
export type DistributionName = Starred<(typeof MATCH_ROWS)[number][0]> | `game.${string}`;
/** The single numbers that a match measures. */
export type ScalarName = Exclude<(typeof MATCH_ROWS)[number][0], `${string}*`>;

function define(rows: readonly Row[], kind: MetricDefinition['kind']): MetricDefinition[] {
  return rows.map(([name, label, unit, better, floor, definition]) => ({
    name: name.replace('*', ''),
    label,
    unit,
    better,
    floor,
    distribution: name.endsWith('*'),
    kind,
    definition,
  }));
}

/** The one table of metrics, behind results, thresholds, the gate, CSV, the report and the docs. */
export const METRICS: readonly MetricDefinition[] = [...define(MATCH_ROWS, 'matches'), ...define(LOAD_ROWS, 'load')];

/** The pattern of the metrics that a game names itself, which no table can list. */
export const [GAME_METRIC] = define([GAME_ROW], 'matches');

/** One number as it is stored and as a threshold names it: `cancelRate`, or `rollbackDepth.p99`. */
export interface Figure extends Omit<MetricDefinition, 'distribution'> {
  /** The name of the metric in `METRICS`. */
  readonly metric: string;
  readonly statistic: Statistic | null;
}

function figuresOf({ distribution, ...metric }: MetricDefinition): Figure[] {
  if (!distribution) return [{ ...metric, metric: metric.name, statistic: null }];
  return STATISTICS.map((statistic) => ({
    ...metric,
    // A percentile moves by whole steps and frames, where a mean glides.
    floor: statistic === 'mean' ? metric.floor : 2 * metric.floor,
    ...(statistic === 'count' ? ({ unit: 'count', better: 'neither', floor: 1 } as const) : {}),
    name: `${metric.name}.${statistic}`,
    label: `${metric.label}, ${statistic}`,
    metric: metric.name,
    statistic,
  }));
}

/** Every key of a `metrics` object but the game's own, in the table's order. */
export const FIGURES: ReadonlyMap<string, Figure> = new Map(
  METRICS.flatMap(figuresOf).map((figure) => [figure.name, figure]),
);

/** One of `FIGURES`, or a figure of the game's own, such as `game.hits.mean`. */
export function figureNamed(name: string): Figure | undefined {
  const own = /^game\.(.+)\.\w+$/.exec(name)?.[1];
  if (own === undefined) return FIGURES.get(name);
  return figuresOf({ ...GAME_METRIC, name: `game.${own}`, label: own }).find((figure) => figure.name === name);
}

export function unitOf(name: string): Unit {
  return figureNamed(name)?.unit ?? 'count';
}

const THREE_DIGITS = new Intl.NumberFormat('en-US', { maximumSignificantDigits: 3 });

/** A figure with its unit, for people: `0.4%`, `83.3 ms`, `5 steps`. */
export function formatFigure(value: number | null | undefined, unit: Unit): string {
  if (value === null || value === undefined) return 'not measured';
  if (unit === 'share') return `${THREE_DIGITS.format(value * 100)}%`;
  const digits = Math.abs(value) < 1000 ? THREE_DIGITS.format(value) : Math.round(value).toLocaleString('en-US');
  if (unit === 'count' || unit === 'number') return digits;
  if (unit === 'ratio') return `${digits}×`;
  if (unit === '/s') return `${digits}/s`;
  return `${digits} ${unit === 'steps' && digits === '1' ? 'step' : unit}`;
}
