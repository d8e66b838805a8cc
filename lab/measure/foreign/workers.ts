// What a page's own Workers add to its CPU cost, and whether they were slowed with it.
import { sum } from 'd3-array';
import type { PlayerPlan } from '../../../clients/internal.ts';
import { formatFigure } from '../../../reports/index.ts';
import type { ScriptedPageReport, WorkersReport } from '../../runners/live/foreign-record.ts';
import { slowdownMiss } from '../device-checks.ts';
import { secondsOf } from '../player-events.ts';
import type { Examined } from './probed-match.ts';

/** In ms. The throttle cannot see the browser's own work in starting each task, and reports in batches. */
const UNSEEN = { perSecond: 20, once: 10 };

type Findings = Pick<Examined, 'misses' | 'disturbed' | 'warnings'>;

const named = (names: readonly string[]): string => `Worker${names.length > 1 ? 's' : ''} ${names.join(', ')}`;

/** The page's thread and its Workers together, each with its throttle's waiting. */
export function windowsWithWorkers({ windows, workers }: ScriptedPageReport): ScriptedPageReport['windows'] {
  return windows.map((window, index) => {
    const { running = 0, slept = 0 } = workers?.windows[index] ?? {};
    return { ...window, busy: window.busy + running + slept };
  });
}

function throttleFindings(workers: WorkersReport, { device, measured }: PlayerPlan): Omit<Findings, 'warnings'> {
  const { names, unthrottled, ended, isCounted, windows } = workers;
  const miss = (text: string, disturbed = false) => ({ misses: [text], disturbed });
  if (unthrottled.length > 0) {
    return miss(
      `the lab could not slow its ${named(unthrottled)}. It slows a dedicated Worker whose script is a blob, or comes over HTTP without TLS and uncompressed if asked`,
    );
  }
  if (!isCounted && ended.length === 0) {
    return miss(`the slowdown of its ${named(names)} could not be measured, which takes Linux. Use --runner docker`);
  }
  const [running, worked, slept] = (['running', 'worked', 'slept'] as const).map((part) =>
    sum(windows, (window) => window[part]),
  );
  const seconds = secondsOf(measured);
  const unseen = UNSEEN.once + UNSEEN.perSecond * seconds;
  const missed = slowdownMiss(`work in its ${named(names)}`, (running + slept) / running, device.slowdown);
  if (missed && running - worked > unseen) {
    const escaped = formatFigure((running - worked) / seconds, 'ms/s');
    return miss(`${missed}: ${escaped} of work escaped the throttle. Call performance.now() where it starts`);
  }
  // The kernel has forgotten a thread that has ended.
  if (missed && worked - running > unseen && ended.length === 0) {
    return miss(`${missed}: the host was too busy, or WebAssembly blocked in a wait, which counts as work`, true);
  }
  return { misses: [], disturbed: false };
}

export function workerFindings(workers: WorkersReport | null, plan: PlayerPlan): Findings {
  if (!workers) return { misses: [], disturbed: false, warnings: [] };
  const { names, ended, isCounted } = workers;
  const warnings = [
    ended.length > 0 && `its ${named(ended)} ended during the match, so up to a second of each is not in the CPU cost`,
    !isCounted && names.length > ended.length && "its Workers' CPU time is not counted, which takes Linux",
    plan.freezes.length > 0 && `a freeze does not stop its ${named(names)}`,
  ].filter((warning) => warning !== false);
  return {
    ...(plan.device.slowdown === 1 ? { misses: [], disturbed: false } : throttleFindings(workers, plan)),
    warnings,
  };
}
