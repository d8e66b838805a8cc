import type { Costs, GameModule, GameOptions } from '../engine/index.ts';

export type MeasuredCosts = Required<Costs>;

/** A game's costs as `zerolag calibrate` measured them, in ms on the reference desktop. */
export interface CostTable {
  readonly game: string;
  /** The option that was varied, if any. */
  readonly option: string | null;
  /** By the option's rising value; just one if none was varied. */
  readonly samples: readonly (MeasuredCosts & { readonly at: number })[];
}

/** A cost model from a table: straight lines between its samples and beyond the last, and the first's costs below it. */
export function costModel({ option, samples }: CostTable): (options: GameOptions) => MeasuredCosts {
  return (options) => {
    const value = Math.max(samples[0].at, option === null ? samples[0].at : Number(options[option]));
    const above = samples.findIndex(({ at }) => at > value);
    const index = above < 0 ? samples.length - 1 : above;
    const [low, high] = [samples[Math.max(0, index - 1)], samples[index]];
    const share = high === low ? 0 : (value - low.at) / (high.at - low.at);
    // A line that falls is noise, and must not be followed past the last sample.
    const of = (kind: keyof MeasuredCosts): number =>
      Math.max(low[kind] + share * (high[kind] - low[kind]), share > 1 ? high[kind] : 0);
    return {
      step: of('step'),
      copy: of('copy'),
      hash: of('hash'),
      wave: of('wave'),
      view: of('view'),
      network: of('network'),
    };
  };
}

/** The module with the table as its cost model. Throws if the table was measured for another game. */
export function calibrated(module: GameModule, table: CostTable): GameModule {
  const { name, options } = module.game;
  if (table.game === name && (table.option === null || typeof options[table.option] === 'number')) {
    return { ...module, costs: costModel(table) };
  }
  const measured = table.option === null ? table.game : `${table.game} by its option ${table.option}`;
  throw new Error(`the costs file beside it is of ${measured}: delete it, and run \`zerolag calibrate\` again`);
}
