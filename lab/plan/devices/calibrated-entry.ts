import { existsSync } from 'node:fs';
import { dirname, format, parse } from 'node:path';
import type { BuildOptions } from 'esbuild';
import { SettingError } from '../../../netem/index.ts';
import { InputError } from '../../exit.ts';
import { packagePath } from '../../package-root.ts';
import { type Calibration, readCalibration } from './calibration-file.ts';

/** Where a game's measured costs lie: `pong.costs.json` for `pong.ts`. */
export function costsPathOf(game: string): string {
  const { dir, name } = parse(game);
  return format({ dir, name, ext: '.costs.json' });
}

function readCosts(path: string): NonNullable<Calibration['costs']> {
  try {
    const { costs } = readCalibration(path);
    if (costs) return costs;
  } catch (error) {
    throw error instanceof SettingError ? new InputError(error.message) : error;
  }
  throw new InputError(`${path} holds a device, but no game's costs. Write it anew with \`zerolag calibrate GAME\`.`);
}

/** For esbuild: a game's module, with the costs that were measured for it, if any, in place of those that it states. */
export function calibratedEntry(game: string): Pick<BuildOptions, 'entryPoints' | 'stdin'> {
  const path = costsPathOf(game);
  if (!existsSync(path)) return { entryPoints: [game] };
  const contents = `
    import module from ${JSON.stringify(game)};
    import { calibrated } from ${JSON.stringify(packagePath('dist/clients/cost-table.js'))};
    export default calibrated(module, ${JSON.stringify(readCosts(path))});`;
  return { stdin: { contents, resolveDir: dirname(game) } };
}
