import { capitalised } from '../overview/wording.ts';
import { eventText, type MatchEvent } from '../results/events.ts';
import { formatFigure } from '../results/metrics.ts';
import type { Circumstances } from './circumstances.ts';

export interface Finding {
  /** A few words, for a tile of a map. */
  readonly brief: string;
  /** These two are whole sentences. */
  readonly why: string;
  readonly remedy: string;
}

/** Null if it does not explain the figure. `value` is infinite for a latency of commands that never showed. */
export type Diagnosis = (at: Circumstances, value: number) => Finding | null;

const ms = (time: number): string => formatFigure(time, 'ms');
const share = (value: number): string => formatFigure(value, 'share');
const steps = (count: number): string => formatFigure(count, 'steps');
const roundUp = (value: number, to: number): number => Math.ceil(value / to) * to;

/** In ms. An input delay this long is felt, whatever else is wrong. */
const LONG_DELAY = 500;

const overTheRate: Diagnosis = ({ engine, commandsPerSecond }) =>
  engine && commandsPerSecond > engine.commandRate
    ? {
        brief: 'over the command rate',
        why: `The script issues ${formatFigure(commandsPerSecond, 'count')} commands a second, and the relay takes ${engine.commandRate}.`,
        remedy: `Set engine.commandRate to ${roundUp(1.2 * commandsPerSecond, 100)}, or issue fewer.`,
      }
    : null;

function inputDelayOver(least: (value: number) => number): Diagnosis {
  return ({ engine }, value) =>
    engine && engine.inputDelay * engine.step >= least(value)
      ? {
          brief: `an input delay of ${steps(engine.inputDelay)}`,
          why: `Each command waits ${steps(engine.inputDelay)} (${ms(engine.inputDelay * engine.step)}) before it runs.`,
          remedy: `Lower engine.${engine.isDelayAutomatic ? 'maxInputDelay' : 'inputDelay'}.`,
        }
      : null;
}
const longInputDelay = inputDelayOver(() => LONG_DELAY);
const mostlyInputDelay = inputDelayOver((latency) => Math.min(LONG_DELAY, latency / 2));

const fullQueue: Diagnosis = ({ figure }) =>
  figure('link.overflow') > 0.005
    ? {
        brief: 'the link is too narrow',
        why: `The link is too narrow for the game: its full queue dropped ${share(figure('link.overflow'))} of packets.`,
        remedy: 'Send fewer or smaller commands, or raise network.rate.',
      }
    : null;

/** One that leaves room for the way up, its jitter and two repeats. */
function timeoutFor({ engine, figure }: Circumstances, oneWay: number): string {
  const { step = 0, inputDelay = 0, timeout = 0 } = engine ?? {};
  const slowest = Math.max(1.1 * oneWay, Math.min(figure('link.rtt.p95') / 2, 1.5 * oneWay));
  return `engine.timeout to ${roundUp(Math.max(timeout + step, slowest + (2 - inputDelay) * step), 50)}ms`;
}

function allowance({ timeout, inputDelay, step }: NonNullable<Circumstances['engine']>): string {
  return inputDelay > 0
    ? `the timeout and the input delay allow ${ms(timeout + inputDelay * step)}`
    : `the timeout is ${ms(timeout)}`;
}

/** In steps. A longer input delay trades one harm for another. */
const BEARABLE_DELAY = 6;

function orByDelay({ timeout, step, isDelayAutomatic }: NonNullable<Circumstances['engine']>, oneWay: number): string {
  if (oneWay - timeout > BEARABLE_DELAY * step) return '';
  return isDelayAutomatic ? ', or raise engine.maxInputDelay' : ', or engine.inputDelay to auto';
}

const tooFar: Diagnosis = (at) =>
  at.engine && at.up > at.engine.timeout + at.engine.inputDelay * at.engine.step
    ? {
        brief: `${ms(at.up)} one way, past the timeout`,
        why: `One way takes ${ms(at.up)}, and ${allowance(at.engine)}.`,
        remedy: `Set ${timeoutFor(at, at.up)}${orByDelay(at.engine, at.up)}.`,
      }
    : null;

function eventAmong(pick: (at: Circumstances) => readonly MatchEvent[], remedy: string): Diagnosis {
  return (at) => {
    const [first, ...more] = pick(at);
    if (first === undefined) return null;
    const others =
      more.length > 0 ? `, and there ${more.length > 1 ? `are ${more.length} more events` : 'is one more event'}` : '';
    return { brief: `an event: ${first.what}`, why: `${capitalised(eventText(first))}${others}.`, remedy };
  };
}
const eventMakesLate = eventAmong(
  ({ ownEvents }) => ownEvents,
  'Only an engine.timeout as long as the event keeps its commands on time.',
);
const NOTHING_HIDES_IT = 'No setting hides it: shorten the event, or allow for it in playable.';
const ownEvent = eventAmong(({ ownEvents }) => ownEvents, NOTHING_HIDES_IT);
const anyEvent = eventAmong(({ ownEvents, othersEvents }) => [...ownEvents, ...othersEvents], NOTHING_HIDES_IT);

function onAnotherTransport({ transport, engine }: Circumstances, otherwise: string): string {
  return engine && transport === 'websocket'
    ? 'Set transport to webrtc, where a lost packet holds up no other.'
    : otherwise;
}

/** On another netcode `link.rtt` is of the lab's own echo, which waits in no queue of the game's. */
const queueInTransport: Diagnosis = (at) =>
  at.engine && at.figure('link.rtt.p50') > 1.5 * (at.up + at.down) + 50
    ? {
        brief: 'a queue in the transport',
        why: `The link's round trip is ${ms(at.up + at.down)}, but the game's is ${ms(at.figure('link.rtt.p50'))}: messages wait in the transport.`,
        remedy: onAnotherTransport(at, 'Send fewer or smaller commands.'),
      }
    : null;

const lostUpdates: Diagnosis = ({ figure }) =>
  figure('commands.dropped') > figure('commands.cancelled') + figure('commands.deferred')
    ? {
        brief: 'state updates are lost',
        why: `State updates are sent once, and ${share(figure('commands.dropped') / figure('commands.issued'))} of commands were lost or overtaken.`,
        remedy: "Give the command the channel 'allCost', or allow for it in playable.",
      }
    : null;

/** In ms, between a link's median round trip and its p95. Less than this is the transport's own scatter. */
const NOTICED_JITTER = 4;

/** `jitter and 2% loss`, for the worst of these players' links. Empty if they were steady. */
function unevenness(...players: Pick<Circumstances, 'figure'>[]): string {
  const hasJitter = players.some(({ figure }) => figure('link.rtt.p95') - figure('link.rtt.p50') > NOTICED_JITTER);
  const loss = Math.max(...players.map(({ figure }) => figure('link.loss')));
  return [hasJitter && 'jitter', loss > 0 && `${share(loss)} loss`].filter(Boolean).join(' and ');
}

const sometimesLate: Diagnosis = (at) => {
  const uneven = unevenness(at);
  return (
    at.engine && {
      brief: uneven ? `late through ${uneven}` : 'sometimes late',
      why: `One way takes ${ms(at.up)} as a rule, but ${uneven && `with ${uneven} `}some commands take longer, and ${allowance(at.engine)}.`,
      remedy: onAnotherTransport(
        at,
        `Set ${timeoutFor(at, Math.max(at.figure('link.rtt.p99') / 2, at.engine.timeout))}.`,
      ),
    }
  );
};

const costlySteps: Diagnosis = ({ engine, figure }) => {
  const ratio = figure('resimulationRatio');
  if (!engine || ratio === 0) return null;
  // Without a cost model, CPU time is known only where the simulator never rested.
  const busy = figure('cpuMsPerSecond') / 1000 || figure('chokedShare');
  const cost = (busy * engine.step) / ratio;
  const depth = figure('rollbackDepth.p50');
  if (cost >= 0.9 * engine.step || depth === 0) {
    return {
      brief: `a step takes ${ms(cost)}`,
      why: `A step takes ${ms(cost)} on this device, and one is due every ${ms(engine.step)}.`,
      remedy: 'Make the step cheaper, or lower engine.stepRate.',
    };
  }
  return {
    brief: 'rollbacks cost too much CPU',
    why: `A step takes ${ms(cost)} on this device, and each rollback runs ${steps(depth)} again.`,
    remedy: 'Make the step cheaper, or raise engine.inputDelay: each step of delay takes one off every rollback.',
  };
};

const chokedDevice: Diagnosis = (at, value) => (at.figure('chokedShare') > 0.05 ? costlySteps(at, value) : null);

const slowFrames: Diagnosis = ({ figure }, value) =>
  figure('frameTime.p95') >= value / 2
    ? {
        brief: 'too few frames',
        why: `Frames are up to ${ms(figure('frameTime.p95'))} apart.`,
        remedy: 'Raise device.frameRate, or draw less.',
      }
    : null;

const hubOf = ({ engine }: Circumstances): string => (engine ? 'relay' : 'server');

/** In ms, from the farthest player to this one. */
const pathTime = ({ farthest, down }: Circumstances): number => (farthest?.up ?? 0) + down;

function path(at: Circumstances): string {
  const { farthest, down } = at;
  return `Player ${farthest?.player}'s commands take ${ms(farthest?.up ?? 0)} to the ${hubOf(at)} and ${ms(down)} from there`;
}

const longPath: Diagnosis = (at, value) =>
  at.farthest && pathTime(at) >= 0.7 * value
    ? {
        brief: `${ms(pathTime(at))} between players`,
        why: `${path(at)}.`,
        remedy: `No setting shortens the way: it takes a nearer ${hubOf(at)}, or a higher limit in playable.`,
      }
    : null;

/** A command may wait for a frame at each end of its path. */
const slowFramesOnPath: Diagnosis = (at, value) => slowFrames(at, value - pathTime(at));

/** Another netcode's settings are unknown, but a wait that most commands share is not the link's bad luck. */
const waitInTheGame: Diagnosis = (at, value) => {
  if (at.engine || !at.farthest) return null;
  const [way, usual] = [pathTime(at), at.figure('deliveryLatency.p50')];
  if (usual - way < (value - way) / 2) return null;
  return {
    brief: `${ms(usual - way)} in the game`,
    why: `${path(at)}, but as a rule they wait ${ms(usual - way)} more in the game or its transport.`,
    remedy: "Look at the game's input delay, send rate and buffers.",
  };
};

const unevenPath: Diagnosis = (at) => {
  const uneven = at.farthest && unevenness(at, at.farthest);
  if (!uneven) return null;
  return {
    brief: `held up by ${uneven}`,
    why: `${path(at)} as a rule, but some are held up by ${uneven}.`,
    remedy: onAnotherTransport(at, 'It takes a steadier link, or a higher limit in playable.'),
  };
};

const deepRollbacks: Diagnosis = (at) =>
  at.farthest && at.engine
    ? {
        brief: 'deep rollbacks',
        why: `${path(at)}.`,
        remedy: 'Raise engine.inputDelay: each step of delay takes one off every rollback.',
      }
    : null;

const LATE = [overTheRate, fullQueue, tooFar, eventMakesLate, queueInTransport, lostUpdates, sometimesLate];

/** For each metric, what may explain a bad figure. The first that fits is taken. */
export const DIAGNOSES: Readonly<Record<string, readonly Diagnosis[] | undefined>> = {
  cancelRate: LATE,
  deferRate: LATE,
  lostRate: [longInputDelay, ...LATE],
  chokedShare: [costlySteps],
  cpuMsPerSecond: [costlySteps],
  inputLatency: [mostlyInputDelay, ownEvent, slowFrames, chokedDevice],
  deliveryLatency: [
    overTheRate,
    longInputDelay,
    chokedDevice,
    fullQueue,
    longPath,
    anyEvent,
    queueInTransport,
    mostlyInputDelay,
    slowFramesOnPath,
    waitInTheGame,
    unevenPath,
  ],
  unshownRate: [longInputDelay, chokedDevice, anyEvent],
  frameTime: [ownEvent, slowFrames],
  staleness: [chokedDevice, ownEvent, mostlyInputDelay, slowFrames],
  rollbackDepth: [anyEvent, queueInTransport, deepRollbacks],
};
