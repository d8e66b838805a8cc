// A tuning in words, for the terminal and the page alike.
import { stringify } from 'yaml';
import type { Settings, Trial, Tuning } from '../results/index.ts';
import { figureNamed, formatFigure } from '../results/metrics.ts';
import { counted, differenceText, listed } from './wording.ts';

/** The figure that `worst.cancelRate` or `players.1.cancelRate` is of. */
export function figureBehind(name: string): string {
  return name.replace(/^(worst|players\.\d+)\./, '');
}

export function valueText(name: string, value: number | null): string {
  return formatFigure(value, figureNamed(figureBehind(name))?.unit ?? 'count');
}

/** `93.1% (91.4% to 94.5%)`. */
export function estimateText({ metric }: Tuning, { value, low, high }: Trial): string {
  const interval = low === high ? '' : ` (${valueText(metric, low)} to ${valueText(metric, high)})`;
  return `${valueText(metric, value)}${interval}`;
}

export function settingsText({ written }: Settings): string {
  return listed(Object.entries(written).map(([path, value]) => `${path} = ${value}`));
}

/** The settings as lines of an experiment file. One inside a list has no such form, and is given as its option. */
export function toPaste({ written }: Settings): string {
  const entries = Object.entries(written);
  if (entries.some(([path]) => /[.[]\d/.test(path)))
    return entries.map(([path, value]) => `--set ${path}=${value}`).join(' ');
  type Tree = { [key: string]: Tree | string | number };
  const tree: Tree = {};
  for (const [path, value] of entries) {
    const keys = path.split('.');
    keys.slice(0, -1).reduce((held, key) => Object.assign(held, { [key]: held[key] ?? {} })[key] as Tree, tree)[
      keys[keys.length - 1]
    ] = value;
  }
  return stringify(tree).trimEnd();
}

export function troubleText({ reasons, missed }: Trial): string {
  const misses = missed.map(
    ({ expect, metric, value }) => `${expect} (${value === null ? 'no data' : valueText(metric, value)})`,
  );
  return reasons[0]?.split('\n')[0] ?? listed(misses);
}

function gainSentence(tuning: Tuning): string {
  const { gain, own, figure, direction } = tuning;
  const miss = own.outcome === 'passes' ? '' : ` They miss ${troubleText(own)}.`;
  if (!gain) return `The file's own settings give no figure: ${troubleText(own) || 'it was not measured'}`;
  const [value, low, high] = [gain.value, gain.low, gain.high].map((difference) => differenceText(figure, difference));
  const [least, most] = direction === 'maximize' ? [gain.low, gain.high] : [-gain.high, -gain.low];
  const change = `${value}${low === high ? '' : ` (${low} to ${high})`}`;
  const advice = own.outcome === 'passes' ? ', so keep them' : '';
  const judged =
    least > 0
      ? `The gain is ${change}.`
      : `The change is ${change}: ${most < 0 ? 'a loss' : 'no gain beyond chance'}${advice}.`;
  return `The file's own settings give ${estimateText(tuning, own)}.${miss} ${judged}`;
}

function confirmationSentence(
  tuning: Tuning,
  { runner, trial, twin, holds }: NonNullable<Tuning['confirmation']>,
): string {
  const figures = `${valueText(tuning.metric, trial.value)} in ${counted(trial.matches, 'match', 'matches')}, which gave ${valueText(tuning.metric, twin.value)} before`;
  return holds
    ? `Confirmed on the ${runner} runner: ${figures}.`
    : `Not confirmed on the ${runner} runner: ${figures}. ${troubleText(trial)}`;
}

/** The answer, and then what qualifies it. */
export function tuningAnswer(tuning: Tuning): string[] {
  const { best, metric, trials, confirmation, warnings } = tuning;
  const desynced = [...trials, tuning.own].find(({ outcome }) => outcome === 'desync');
  const desync = desynced ? [`A match ended in a desync: ${troubleText(desynced)}`] : [];
  if (best) {
    const fresh = counted(best.matches, 'fresh match', 'fresh matches');
    return [
      `With ${settingsText(best)}, ${metric} is ${estimateText(tuning, best)} on ${fresh}.`,
      gainSentence(tuning),
      ...(confirmation ? [confirmationSentence(tuning, confirmation)] : []),
      ...desync,
      ...warnings,
    ];
  }
  const measured = trials.filter(({ value }) => value !== null);
  const nearest = (measured.length > 0 ? measured : trials).toSorted(
    (one, other) => one.missed.length - other.missed.length,
  )[0];
  const example = nearest && troubleText(nearest) ? [`With ${settingsText(nearest)}: ${troubleText(nearest)}`] : [];
  const none =
    measured.length > 0 ? 'No settings that were tried meet the thresholds.' : `No match gave a figure for ${metric}.`;
  return [none, ...example, ...desync, ...warnings];
}

/** From the cheapest to the best. */
export function tradeOffOf({ trials, against }: Tuning): Tuning['trials'] {
  const sign = figureNamed(figureBehind(against))?.better === 'higher' ? -1 : 1;
  return trials
    .filter(({ tradeOff }) => tradeOff)
    .sort((one, other) => sign * ((one.against ?? 0) - (other.against ?? 0)));
}

export function effortText({ trials, combinations, matches }: Tuning): string {
  return `${trials.length} of ${counted(combinations, 'combination')} were tried, in ${counted(matches, 'match', 'matches')} with the confirmation.`;
}

/** `tuning.json`, which its page is drawn from. */
export interface TuningFile {
  readonly format: 1;
  /** Of the experiment's file. */
  readonly name: string;
  readonly tunings: readonly Tuning[];
}
