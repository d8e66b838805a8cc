import { closest } from 'fastest-levenshtein';
import { FIGURES, type Figure, figureNamed } from '../../reports/index.ts';
import { InputError } from '../exit.ts';

export interface GatedFigure extends Figure {
  readonly required: boolean;
}

/** Steady enough from match to match to be shown no worse with a few dozen repeats. */
const REQUIRED: readonly string[] = [
  'rollbackDepth.mean',
  'rollbackDepth.p95',
  'staleness.mean',
  'chokedShare',
  'commands.unresolved',
  'cancelRate',
  'deferRate',
  'deliveryLatency.mean',
  'inputLatency.mean',
  'cpuMsPerSecond',
  'resimulationRatio',
  'frameTime.mean',
  'bytesUpPerSecond',
  'bytesDownPerSecond',
  'load.failedMatches',
  'load.lostCommands',
  'forwardLatency.mean',
  'relay.timeoutRate',
  'relay.cpu',
];

/** A median adds little to the mean, and a maximum is one sample. Either is judged when it is named. */
const NAMED_ONLY: readonly Figure['statistic'][] = ['p50', 'max'];

function namedFigure(name: string): GatedFigure {
  const figure = figureNamed(name);
  if (!figure)
    throw new InputError(`There is no metric "${name}". Did you mean ${closest(name, [...FIGURES.keys()])}?`);
  if (figure.better === 'neither' && !name.startsWith('game.')) {
    throw new InputError(`${name} is neither better when higher nor when lower. Bound it with a threshold instead.`);
  }
  return { ...figure, required: true };
}

/** The figures named, all of them required; else every figure that has a better direction. */
export function gatedFigures(names: readonly string[]): GatedFigure[] {
  if (names.length > 0) return [...new Set(names)].map(namedFigure);
  return [...FIGURES.values()]
    .filter(({ better, statistic }) => better !== 'neither' && !NAMED_ONLY.includes(statistic))
    .map((figure) => ({ ...figure, required: REQUIRED.includes(figure.name) }));
}
