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

function checkIgnored(name: string): void {
  if (figureNamed(name) || figureNamed(`${name}.mean`)) return;
  const known = [...FIGURES.values()].flatMap((figure) => [figure.metric, figure.name]);
  throw new InputError(`There is no metric "${name}" to leave out. Did you mean ${closest(name, known)}?`);
}

/** The figures named, all of them required; else every figure that has a better direction. Less those ignored. */
export function gatedFigures(names: readonly string[], ignored: readonly string[] = []): GatedFigure[] {
  ignored.forEach(checkIgnored);
  const usual = [...FIGURES.values()]
    .filter(({ better, statistic }) => better !== 'neither' && !NAMED_ONLY.includes(statistic))
    .map((figure) => ({ ...figure, required: REQUIRED.includes(figure.name) }));
  const wanted = names.length > 0 ? [...new Set(names)].map(namedFigure) : usual;
  const figures = wanted.filter(({ name, metric }) => !ignored.includes(name) && !ignored.includes(metric));
  if (figures.length === 0) throw new InputError('Every figure is left out, so nothing would be judged. Keep one.');
  return figures;
}
