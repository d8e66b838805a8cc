import { SettingError } from '../../../netem/index.ts';
import { digestOf } from '../experiment/digest.ts';
import { conditionsOf, fingerprintOf, type PlayerConditions, type PlayerContext } from '../experiment/players.ts';
import { derivedSeed, matchSeed } from '../experiment/seeds.ts';
import type { DrawnPlayer, Equipment, Population } from './population.ts';

const EQUIPMENT = ['network', 'device'] as const;

/** The players of one cell's matches. Only the seed and the repeat choose them, so every cell meets the same people. */
export class DrawnPlayers {
  /** Each example of the population, as each entry of `players` would have it. */
  readonly examples: readonly PlayerConditions[];

  /** Throws `SettingError`. */
  constructor(
    readonly population: Population,
    private readonly count: number,
    private readonly context: PlayerContext,
  ) {
    this.examples = population.examples.flatMap((example) => {
      try {
        return this.each((entry) => this.equipped(entry, example));
      } catch (error) {
        const key = error instanceof SettingError && EQUIPMENT.find((name) => name === error.path[0]);
        if (!key) throw error;
        throw new SettingError(error.message, ['population', ...example.pathOf(key), ...error.path.slice(1)]);
      }
    });
  }

  draw(repeat: number): DrawnPlayer[] {
    const seed = matchSeed(this.context.cell.seed, repeat);
    return this.each((entry) => this.population.draw((purpose) => derivedSeed(seed, `${purpose} ${entry}`) / 2 ** 32));
  }

  conditions(repeat: number): PlayerConditions[] {
    return this.draw(repeat).map((drawn, entry) => this.equipped(entry, drawn));
  }

  /** Whether the population gives some player this. */
  gives(key: keyof Equipment): boolean {
    return this.population.examples.some((example) => example[key] !== undefined);
  }

  warnings(): string[] {
    const { warnings } = this.population;
    const isReplaced = (key: keyof Equipment): boolean => this.context.cell[key] !== undefined && this.gives(key);
    return [
      ...warnings,
      ...EQUIPMENT.filter(isReplaced).map((key) => `${key} is not used for players to whom the population gives one.`),
    ];
  }

  fingerprint(): string {
    const { segments, digest } = this.population;
    return digestOf([segments.map(({ by, share }) => [by, share]), digest, this.examples.map(fingerprintOf)]);
  }

  private equipped(entry: number, { network, device }: Equipment): PlayerConditions {
    const { cell } = this.context;
    const replaced = { ...cell, network: network ?? cell.network, device: device ?? cell.device };
    return conditionsOf(entry, { ...this.context, cell: replaced });
  }

  private each<T>(of: (entry: number) => T): T[] {
    return Array.from({ length: this.count }, (_, entry) => of(entry));
  }
}
