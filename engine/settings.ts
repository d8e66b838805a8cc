import type { GameOptions } from './game.ts';

/** What the relay and all players of a match agree on. Times are in ms. */
export interface MatchSettings {
  readonly players: number;
  readonly seed: number;
  readonly options: GameOptions;
  readonly stepRate: number;
  /** How long after its end a step can still change. */
  readonly timeout: number;
  /** Steps between issuing a command and running it. */
  readonly inputDelay: number;
  /** Under `inputDelay: 'auto'`: each player raises that to what their own link needs, up to this many steps. */
  readonly autoInputDelay?: number;
  /** Where a late `executeLater` command goes: the oldest open step, or the relay's present. */
  readonly deferTo: 'oldest' | 'present';
  /** The last state of the match; null if it goes on until the game or the players end it. */
  readonly endStep: number | null;
  readonly hashEvery: number;
  /** The least time between naming the start and the start. */
  readonly startLead: number;
  /** A player who sends or acknowledges nothing for this long is dropped. */
  readonly silenceLimit: number;
  /** How far a client predicts while the relay is silent. */
  readonly predictionLimit: number;
  /** The most snapshots of open steps that a client keeps. */
  readonly historySteps: number;
  /** Commands a second that the relay takes from a player, beyond a burst. */
  readonly commandRate: number;
}

/** Settings as they are asked for. What is left out has its default. */
export interface ChosenSettings extends Partial<Omit<MatchSettings, 'inputDelay'>> {
  readonly inputDelay?: number | 'auto';
  /** The most steps that `auto` gives a player. A fixed delay ignores it. */
  readonly maxInputDelay?: number;
}

export const MAX_PLAYERS = 16;
export const MAX_STEP = 2 ** 30;

const DEFAULTS: MatchSettings = {
  players: 2,
  seed: 1,
  options: {},
  stepRate: 60,
  timeout: 200,
  inputDelay: 0,
  deferTo: 'oldest',
  endStep: null,
  hashEvery: 10,
  startLead: 300,
  silenceLimit: 60_000,
  predictionLimit: 3000,
  historySteps: 512,
  commandRate: 500,
};

const MAX_INPUT_DELAY = 12;

type Range = readonly [min: number, max: number, kind: 'whole number' | 'number'];
const RANGES: Partial<Record<keyof ChosenSettings, Range>> = {
  players: [1, MAX_PLAYERS, 'whole number'],
  seed: [0, 2 ** 32 - 1, 'whole number'],
  stepRate: [1, 1000, 'number'],
  timeout: [0, 60_000, 'number'],
  inputDelay: [0, 600, 'whole number'],
  maxInputDelay: [0, 600, 'whole number'],
  autoInputDelay: [0, 600, 'whole number'],
  endStep: [1, MAX_STEP, 'whole number'],
  hashEvery: [1, 10_000, 'whole number'],
  startLead: [0, 60_000, 'number'],
  silenceLimit: [1000, 86_400_000, 'number'],
  predictionLimit: [250, 86_400_000, 'number'],
  historySteps: [1, 65_536, 'whole number'],
  commandRate: [1, 100_000, 'number'],
};

/** Fills in the defaults. Throws `RangeError`, naming the setting, on one that is unknown or out of range. */
export function matchSettings(chosen: ChosenSettings = {}): MatchSettings {
  const given = Object.entries(chosen).filter(([, value]) => value !== undefined);
  for (const [name, value] of given) checkSetting(name as keyof ChosenSettings, value);
  const { maxInputDelay = MAX_INPUT_DELAY, ...settings } = {
    ...DEFAULTS,
    ...Object.fromEntries(given),
  } as MatchSettings & ChosenSettings;
  return chosen.inputDelay === 'auto' ? { ...settings, inputDelay: 0, autoInputDelay: maxInputDelay } : settings;
}

/** The reverse of `matchSettings`, for showing settings as a user would write them. */
export function asChosen({
  autoInputDelay,
  ...settings
}: MatchSettings): Omit<MatchSettings, 'inputDelay' | 'autoInputDelay'> & { inputDelay: number | 'auto' } {
  const auto = { inputDelay: 'auto', maxInputDelay: autoInputDelay } as const;
  return autoInputDelay === undefined ? settings : { ...settings, ...auto };
}

export function longestInputDelay({ inputDelay, autoInputDelay = 0 }: MatchSettings): number {
  return Math.max(inputDelay, autoInputDelay);
}

function checkSetting(name: keyof ChosenSettings, value: unknown): void {
  if (!Object.hasOwn(DEFAULTS, name) && !Object.hasOwn(RANGES, name))
    throw new RangeError(`${name} is not a match setting`);
  if (name === 'deferTo' && value !== 'oldest' && value !== 'present') {
    throw new RangeError('deferTo must be oldest or present');
  }
  if (name === 'options' && (typeof value !== 'object' || value === null)) {
    throw new RangeError('options must be an object');
  }
  const range = RANGES[name];
  if (!range || (name === 'endStep' && value === null) || (name === 'inputDelay' && value === 'auto')) return;
  const [min, max, kind] = range;
  const fits = typeof value === 'number' && value >= min && value <= max;
  if (!fits || (kind === 'whole number' && !Number.isInteger(value))) {
    const other = name === 'inputDelay' ? ' or auto' : '';
    throw new RangeError(`${name} must be a ${kind} from ${min} to ${max}${other}, not ${String(value)}`);
  }
}

export function stepLength(settings: MatchSettings): number {
  return 1000 / settings.stepRate;
}

/** The step that is under way at a time of the match. */
export function stepAt(settings: MatchSettings, matchTime: number): number {
  return Math.max(0, Math.floor((matchTime * settings.stepRate) / 1000));
}

/** The match time at which a step is sealed. */
export function sealTime(settings: MatchSettings, step: number): number {
  return (step + 1) * stepLength(settings) + settings.timeout;
}

/** The match time at which the last step that a command can be stamped with is sealed. */
export function lastSealTime(settings: MatchSettings): number {
  return (
    ((settings.endStep ?? Number.POSITIVE_INFINITY) + longestInputDelay(settings)) * stepLength(settings) +
    settings.timeout
  );
}

/** Slow games still need their repeats and heartbeats. */
const LONGEST_TICK = 50;

/**
 * When timers next have work: the start of the next step, or of an equal part of a long one.
 * It is a hair late, so that rounding never wakes a timer in the old step.
 */
export function nextTickTime(settings: MatchSettings, matchTime: number): number {
  const tick = stepLength(settings) / Math.ceil(stepLength(settings) / LONGEST_TICK);
  return (Math.floor(matchTime / tick) + 1) * tick + 0.002;
}
