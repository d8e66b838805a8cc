import { Presets, SingleBar } from 'cli-progress';
import type { Command } from 'commander';
import { InputError } from '../exit.ts';
import type { Progress } from '../run/progress.ts';
import { repeated } from './option-values.ts';

/** npm passes a Ctrl-C on that the terminal has already sent, so one press can arrive twice. */
const SAME_PRESS = 1000;

export function terminalWidth(): number {
  return process.stdout.columns || 100;
}

/** The options with which every command reads an experiment file. */
export function experimentOptions(command: Command): Command {
  return command
    .argument('<file>', 'the experiment, in YAML or JSON')
    .option('--runner <names>', 'sim, browser or docker, or several with commas between')
    .option('--set <path=value>', 'changes a setting, or narrows an axis to one value; may be repeated', repeated)
    .option('--base-dir <dir>', "where the file's relative paths start (default: its folder)");
}

/** The same, for a command that plays it on this machine. */
export function playingOptions(command: Command): Command {
  return experimentOptions(command).option(
    '--host <address>',
    'where a player with `browser: guest` reaches the lab: 0.0.0.0 for your network (default: 127.0.0.1)',
  );
}

/** Runs `work` with a signal that Ctrl-C aborts. A second Ctrl-C ends the process at once. */
export async function interruptibly<T>(work: (signal: AbortSignal) => Promise<T>): Promise<T> {
  const controller = new AbortController();
  let firstAt = 0;
  const interrupt = (): void => {
    if (controller.signal.aborted) {
      if (performance.now() - firstAt > SAME_PRESS) process.exit(130);
      return;
    }
    firstAt = performance.now();
    controller.abort();
  };
  const signals = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;
  for (const name of signals) process.on(name, interrupt);
  try {
    return await work(controller.signal);
  } catch (error) {
    // A terminal's Ctrl-C also ends the bundler's process, and whatever else was being started.
    if (!controller.signal.aborted || error instanceof InputError) throw error;
    throw new InputError(`Interrupted before it could finish (${(error as Error).message.split('\n')[0]}).`);
  } finally {
    for (const name of signals) process.off(name, interrupt);
  }
}

function describeTimeLeft(ms: number): string {
  const seconds = Math.ceil(ms / 1000);
  if (seconds < 100) return `${seconds} s`;
  return seconds < 6000 ? `${Math.round(seconds / 60)} min` : `${(seconds / 3600).toFixed(1)} h`;
}

/** A bar on a terminal; in a log, a line every few seconds. It goes to standard error. */
export function progressBar(): { show(progress: Progress): void; stop(): void } {
  const format = `${process.stderr.isTTY ? '{bar} ' : ''}{cells}{left}`;
  const options = {
    format,
    barsize: 24,
    noTTYOutput: true,
    notTTYSchedule: 5000,
    clearOnComplete: true,
    linewrap: true,
  };
  const bar = new SingleBar(options, Presets.shades_classic);
  return {
    show({ cellsDone, cells, shareDone, timeLeft }): void {
      const left = timeLeft ? `, about ${describeTimeLeft(timeLeft)} left` : '';
      const payload = { cells: `${cellsDone} of ${cells} cells`, left };
      if (bar.isActive) bar.update(shareDone, payload);
      else bar.start(1, shareDone, payload);
    },
    stop: () => bar.stop(),
  };
}
