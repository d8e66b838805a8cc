// A tuning in words, for the terminal and the page alike.
import { Document } from 'yaml';
import type { Judgement, Settings, Trial, Tuning } from '../results/index.ts';
import { figureNamed } from '../results/metrics.ts';
import { figureText, withInterval } from './row.ts';
import { counted, differenceText, listed } from './wording.ts';

/** The figure that `worst.cancelRate` or `players.1.cancelRate` is of. */
function figureBehind(name: string): string {
  return name.replace(/^(worst|players\.\d+)\./, '');
}

export function valueText(name: string, value: number | null): string {
  return figureText(figureBehind(name), value);
}

/** `93.1% (91.4% to 94.5%)`. */
export function estimateText({ figure }: Tuning, { value, low, high }: Trial): string {
  return withInterval(figure, value, low === null || high === null || low === high ? null : [low, high]);
}

export function settingsText({ written }: Settings): string {
  return listed(Object.entries(written).map(([path, value]) => `${path} = ${value}`));
}

/** The settings as lines of an experiment file. One inside a list has no such form, and is given as its option. */
export function toPaste({ written }: Settings): string {
  const entries = Object.entries(written);
  if (entries.some(([path]) => /[.[]\d/.test(path)))
    return entries.map(([path, value]) => `--set ${path}=${value}`).join(' ');
  const file = new Document({});
  for (const [path, value] of entries) file.setIn(path.split('.'), value);
  return file.toString().trimEnd();
}

/** Why a cell that a search played did not pass. */
export function troubleText({ reasons, missed }: Judgement): string {
  const misses = missed.map(
    ({ expect, metric, value }) => `${expect} (${value === null ? 'no data' : figureText(metric, value)})`,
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
