import { SettingError } from '../../../netem/index.ts';
import type { Tuning } from '../../../reports/index.ts';
import { InputError } from '../../exit.ts';
import { type Expectation, parseExpectation } from '../../plan/experiment/threshold.ts';

export interface QuestionOptions {
  /** The figure to make as high, or as low, as it goes, as a threshold would name it. Give one of the two. */
  readonly maximize?: string;
  readonly minimize?: string;
  /** The figure that the trade-off sets it against. By default input latency, or for that the playable share. */
  readonly against?: string;
}

/** What a tuning looks for. A figure is held as a threshold on it, which also says whose figure it is. */
export interface Question {
  readonly names: Pick<Tuning, 'metric' | 'figure' | 'direction' | 'against'>;
  readonly objective: Expectation;
  readonly against: Expectation;
}

function figureOf(option: string, name: string, operator: '<' | '>'): Expectation {
  try {
    if (!/^[^\s<>=!≤≥]+$/.test(name)) throw new SettingError('Name a metric alone, such as playableRate.');
    const expectation = parseExpectation(`${name} ${operator} 0`);
    if (expectation.figure.kind === 'matches') return expectation;
    throw new SettingError('Only `zerolag load` measures it. Name a figure of a match.');
  } catch (error) {
    throw error instanceof SettingError ? new InputError(`--${option} ${name}: ${error.message}`) : error;
  }
}

/** Throws `InputError`. */
export function questionOf({ maximize, minimize, against }: QuestionOptions): Question {
  const metric = maximize ?? minimize;
  if (metric === undefined || (maximize !== undefined && minimize !== undefined)) {
    throw new InputError('Name one figure to tune, with --maximize or --minimize, such as --maximize playableRate.');
  }
  const direction = maximize === undefined ? 'minimize' : 'maximize';
  const objective = figureOf(direction, metric, direction === 'maximize' ? '>' : '<');
  const other = against ?? (objective.figure.metric === 'inputLatency' ? 'playableRate' : 'inputLatency.p95');
  return {
    names: { metric, figure: objective.figure.name, direction, against: other },
    objective,
    against: figureOf('against', other, '<'),
  };
}
