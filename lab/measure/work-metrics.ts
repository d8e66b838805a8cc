import { sum } from 'd3-array';
import { type Span, totalWork } from '../../clients/internal.ts';
import { histogramOf } from '../../reports/index.ts';
import { during, type EventOf, type PlayerEvents, secondsOf, windowsIn } from './player-events.ts';
import { NOTHING_MEASURED, type Quotient, type Tally } from './tally.ts';

/** The simulator's time over some windows, in ms. */
export interface SimulatorTime {
  readonly seconds: number;
  readonly steps: number;
  readonly step: number;
  readonly copy: number;
  readonly hash: number;
  /** Step, copy and hash together. */
  readonly work: number;
  readonly waited: number;
  /** Its mean over the work, where the CPU's speed was followed. */
  readonly hostScore: number | undefined;
}

/** Null where no window knows its work. */
export function simulatorTime(windows: readonly EventOf<'simulatorWindow'>[]): SimulatorTime | null {
  const timed = windows.filter(({ work }) => work !== null);
  if (timed.length === 0) return null;
  const step = sum(timed, ({ work }) => work?.step);
  const copy = sum(timed, ({ work }) => work?.copy);
  const hash = sum(timed, ({ work }) => work?.hash);
  const steps = sum(timed, (window) => window.steps);
  const waited = sum(timed, (window) => window.waited);
  const work = totalWork({ step, copy, hash });
  const scoredWork = sum(timed, ({ work, hostScore = 0 }) => work && hostScore * totalWork(work));
  const hostScore = scoredWork / work || undefined;
  return { seconds: sum(timed, secondsOf), steps, step, copy, hash, work, waited, hostScore };
}

function cpuScalars(time: SimulatorTime | null, onHost: boolean): Tally['scalars'] {
  if (!time) return {};
  const { seconds, step, copy, hash, work, waited } = time;
  return {
    cpuMsPerSecond: [work + waited, seconds],
    ...(onHost && { hostCpuMsPerSecond: [work, seconds] }),
    'cpu.step': [step, seconds],
    'cpu.copy': [copy, seconds],
    'cpu.hash': [hash, seconds],
    'cpu.waiting': [waited, seconds],
    ...(work > 0 && { 'device.slowdown': [(work + waited) / work, 1] }),
  };
}

/** Rates are over the time that was both played and reported: a match that ends early leaves its last window open. */
export function simulatorTally(events: PlayerEvents, measured: Span, stepRate: number, onHost: boolean): Tally {
  const windows = windowsIn(measured, events.simulatorWindow);
  if (windows.length === 0) return NOTHING_MEASURED;
  const seconds = sum(windows, secondsOf);
  const waves = during(measured, events.wave);
  const counted = { from: measured.from, to: Math.min(measured.to, windows[windows.length - 1].to) };
  const perSecond = (such: typeof waves): Quotient => [during(counted, such).length, secondsOf(counted)];
  const rollbacks = waves.filter(({ rewound }) => rewound);
  const choked = windows.filter(
    (window) => window.neverIdle && window.steps < Math.round(stepRate * secondsOf(window)),
  );
  return {
    scalars: {
      wavesPerSecond: perSecond(waves),
      rollbacksPerSecond: perSecond(rollbacks),
      chokedShare: [sum(choked, secondsOf), seconds],
      resimulationRatio: [sum(windows, ({ steps }) => steps), seconds * stepRate],
      ...cpuScalars(simulatorTime(windows), onHost),
    },
    histograms: {
      rollbackDepth: histogramOf(during(measured, events.rewind).map(({ depth }) => depth)),
      waveDuration: histogramOf(rollbacks.map(({ duration }) => duration)),
    },
  };
}

/** No time at all means that frames are off, or that the cost model leaves this work out. */
function pageWork(windows: readonly EventOf<'sessionWindow'>[], phase: 'network' | 'view'): Quotient | undefined {
  const spent = sum(windows, ({ work }) => work?.[phase]);
  return spent > 0 ? [spent, sum(windows, secondsOf)] : undefined;
}

export function sessionTally(events: PlayerEvents, measured: Span): Tally {
  const windows = windowsIn(measured, events.sessionWindow);
  if (windows.length === 0) return NOTHING_MEASURED;
  const seconds = sum(windows, secondsOf);
  const probes = during(measured, events.probe);
  return {
    scalars: {
      bytesUpPerSecond: [sum(windows, ({ bytesUp }) => bytesUp), seconds],
      bytesDownPerSecond: [sum(windows, ({ bytesDown }) => bytesDown), seconds],
      'cpu.network': pageWork(windows, 'network'),
      'cpu.view': pageWork(windows, 'view'),
    },
    histograms: {
      'link.rtt': histogramOf(probes.map(({ rtt }) => Math.max(0, rtt))),
      clockError: histogramOf(probes.map(({ clockError }) => Math.abs(clockError))),
    },
  };
}
