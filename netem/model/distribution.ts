import type { Distribution } from '../spec.ts';

const TABLE_SIZE = 4096;
/** netem's tables end at this many times the jitter. */
const CUT = 4;

/** The normal quantile of each table entry, found by summing the density from the median outwards. */
function normalQuantiles(): Float64Array {
  const table = new Float64Array(TABLE_SIZE);
  const step = 1e-4;
  let x = 0;
  let mass = 0;
  for (let i = 0; i < TABLE_SIZE / 2; i++) {
    for (; mass < (i + 0.5) / TABLE_SIZE; x += step) {
      mass += (step * Math.exp(-0.5 * (x + step / 2) * (x + step / 2))) / Math.sqrt(2 * Math.PI);
    }
    table[TABLE_SIZE / 2 + i] = x;
    table[TABLE_SIZE / 2 - 1 - i] = -x;
  }
  return table;
}

/** A Pareto distribution of shape 3, moved to a mean of 0 and scaled as netem's is. */
function paretoQuantiles(): Float64Array {
  return Float64Array.from({ length: TABLE_SIZE }, (_, i) =>
    Math.min(CUT, (4 / 3) * (1 / Math.cbrt(1 - i / TABLE_SIZE) - 1.5)),
  );
}

function paretoNormalQuantiles(): Float64Array {
  const pareto = paretoQuantiles();
  return normalQuantiles().map((normal, i) => 0.25 * normal + 0.75 * pareto[i]);
}

const builders = { normal: normalQuantiles, pareto: paretoQuantiles, paretonormal: paretoNormalQuantiles };
const tables: Partial<Record<Distribution, Float64Array>> = {};

/** The deviation, in units of the jitter, that the share `u` of all draws lies below. */
export function deviation(distribution: Distribution, u: number): number {
  if (distribution === 'uniform') return 2 * u - 1;
  tables[distribution] ??= builders[distribution]();
  return tables[distribution][Math.floor(u * TABLE_SIZE)];
}

/** netem picks a deviation by the remainder of a 32-bit draw, which undoes nearly all of a delay's correlation. */
export function remainderOfDraw(distribution: Distribution, jitter: number, u: number): number {
  const choices = distribution === 'uniform' ? 2e6 * jitter : TABLE_SIZE;
  return ((u * 2 ** 32) % choices) / choices;
}

/** The lowest and the highest deviation, in units of the jitter. */
export function deviationRange(distribution: Distribution): [number, number] {
  return distribution === 'uniform' ? [-1, 1] : [deviation(distribution, 0), deviation(distribution, 1 - 1e-9)];
}

/** The mean of `delay` ± `jitter`, given that a packet whose delay is negative leaves at once. */
export function meanDelay(distribution: Distribution, delay: number, jitter: number): number {
  let sum = 0;
  for (let i = 0; i < TABLE_SIZE; i++) {
    sum += Math.max(0, delay + jitter * deviation(distribution, (i + 0.5) / TABLE_SIZE));
  }
  return sum / TABLE_SIZE;
}
