// A population that is written in the experiment: as shares of networks and devices, or as a list of segments.
import { fsum } from 'd3-array';
import { formatShare, parseShare, SettingError } from '../../../netem/index.ts';
import { at, type Path } from '../experiment/problem.ts';
import type { PopulationSetting } from '../experiment/schema.ts';
import { type Equipment, type Population, weightedPicker } from './population.ts';

/** One way to divide the players. Each division is drawn apart from the others. */
interface Division {
  readonly by: string;
  readonly path: Path;
  readonly choices: readonly Choice[];
}

interface Choice {
  readonly name: string;
  readonly share: unknown;
  readonly equipment: Equipment;
  pathOf(key: keyof Equipment | 'share'): Path;
}

/** Lets three times 33.3% pass, but no missing whole point. */
const ROUNDING = 0.005;

type Written = Exclude<PopulationSetting, string>;

function divisionsOf(setting: Written): Division[] {
  if (Array.isArray(setting)) {
    const choices = setting.map(({ name, share, ...equipment }, index) => ({
      name: String(name ?? `segment ${index + 1}`),
      share,
      equipment,
      pathOf: (key: string) => [index, key],
    }));
    return [{ by: 'segment', path: [], choices }];
  }
  return (['network', 'device'] as const).flatMap((by) => {
    if (setting[by] === undefined) return [];
    const choices = Object.entries(setting[by]).map(([name, share]) => ({
      name,
      share,
      equipment: { [by]: name },
      pathOf: () => [by, name],
    }));
    return [{ by, path: [by], choices }];
  });
}

function sharesOf({ path, choices }: Division): number[] {
  const twice = choices.findLast(({ name }, index) => choices.findIndex((other) => other.name === name) < index);
  if (twice) {
    throw new SettingError(`Two segments are named "${twice.name}". Rename one.`, twice.pathOf('share').slice(0, -1));
  }
  const shares = choices.map(({ share, pathOf }) => at(pathOf('share'), () => parseShare(share)));
  const total = fsum(shares);
  if (Math.abs(total - 1) <= ROUNDING) return shares.map((share) => share / total);
  throw new SettingError(`The shares add up to ${Number((total * 100).toFixed(2))}%. Make them 100%.`, [...path]);
}

/** A player with one choice of each division. */
function exampleOf(choices: readonly Choice[]): Population['examples'][number] {
  return Object.assign({}, ...choices.map(({ equipment }) => equipment), {
    pathOf: (key: keyof Equipment) => choices.find(({ equipment }) => key in equipment)?.pathOf(key) ?? [],
  });
}

/** Throws `SettingError`. */
export function populationOfShares(setting: Written): Population {
  const divisions = divisionsOf(setting).map((division) => {
    const { by, choices } = division;
    const shares = sharesOf(division);
    const segments = choices.map(({ name }, index) => ({ by, name, share: shares[index] }));
    return { by, choices, segments, pick: weightedPicker(shares) };
  });
  if (divisions.length === 0) throw new SettingError('It is empty. Give shares for network, device or both.');
  return {
    description: divisions
      .map(({ segments }) => segments.map(({ name, share }) => `${formatShare(share)} ${name}`).join(', '))
      .join('; '),
    segments: divisions.flatMap(({ segments }) => segments),
    examples: divisions.flatMap(({ by, choices }) => {
      const others = divisions.filter((other) => other.by !== by).map((other) => other.choices[0]);
      return choices.map((choice) => exampleOf([choice, ...others]));
    }),
    digest: '',
    warnings: [],
    draw(chance) {
      const drawn = divisions.map(({ by, choices, segments, pick }) => {
        const index = pick(chance(by));
        return { equipment: choices[index].equipment, segment: segments[index] };
      });
      const segments = drawn.map(({ segment }) => segment);
      return Object.assign({ segments }, ...drawn.map(({ equipment }) => equipment));
    },
  };
}
