import { resolve } from 'node:path';
import type { GameModule } from '../../../clients/internal.ts';
import { type LinkSpec, resolveNetwork, SettingError } from '../../../netem/index.ts';
import { InputError } from '../../exit.ts';
import { type DeviceProfile, type DeviceSetting, resolveDevice } from '../devices/index.ts';
import { bundleMappedGame, gamePath, loadBundledGame, withoutMap } from '../games/index.ts';
import type { Population } from '../population/population.ts';
import { readSessions } from '../population/sessions.ts';
import { populationOfShares } from '../population/shares.ts';
import { digestOf } from './digest.ts';
import { playwrightScript } from './foreign-game.ts';
import type { Timing } from './match-settings.ts';
import type { PopulationSetting, ScriptSetting } from './schema.ts';
import { resolveScript, type Script } from './script.ts';

export interface LoadedGame {
  readonly path: string;
  readonly module: GameModule;
  /** Its code in one file. */
  readonly bundle: string;
  /** The same with its source map. */
  readonly mappedBundle: string;
  /** Of the bundle. */
  readonly digest: string;
}

const MOST_REMEMBERED = 500;

/** Reads what an experiment's settings name. Cells share most of it, so each is read once. All throw `SettingError`. */
export class Inputs {
  readonly games = new Map<string, LoadedGame>();
  private readonly refusedGames = new Map<string, SettingError>();
  /** Apart from the rest, which the networks drawn from a table would push it out of. */
  private readonly sessions = new Map<string, Population | SettingError>();
  private readonly remembered = new Map<string, unknown>();

  constructor(
    readonly baseDir: string,
    private readonly unthrottled = false,
  ) {}

  async game(name: string): Promise<LoadedGame> {
    const known = this.games.get(name);
    if (known) return known;
    if (this.refusedGames.has(name)) throw this.refusedGames.get(name);
    try {
      const path = gamePath(name, this.baseDir);
      const mappedBundle = await bundleMappedGame(path);
      const [module, bundle] = [await loadBundledGame(path, mappedBundle), withoutMap(mappedBundle)];
      const game = { path, module, bundle, mappedBundle, digest: digestOf(bundle) };
      this.games.set(name, game);
      return game;
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      const refusal = new SettingError(error.message, ['game']);
      this.refusedGames.set(name, refusal);
      throw refusal;
    }
  }

  network(setting: unknown): { spec: LinkSpec; warnings: string[] } {
    return this.once(['network', setting], () => resolveNetwork(setting, { baseDir: this.baseDir }));
  }

  device(setting: DeviceSetting | undefined): DeviceProfile {
    return this.once(['device', setting], () =>
      resolveDevice(this.unthrottled ? undefined : setting, { baseDir: this.baseDir }),
    );
  }

  population(setting: PopulationSetting): Population {
    if (typeof setting !== 'string') return this.once(['population', setting], () => populationOfShares(setting));
    const known = this.sessions.get(setting);
    if (known instanceof SettingError) throw known;
    try {
      const population = known ?? readSessions(resolve(this.baseDir, setting));
      this.sessions.set(setting, population);
      return population;
    } catch (error) {
      if (error instanceof SettingError) this.sessions.set(setting, error);
      throw error;
    }
  }

  /** `game` is null for one on another netcode. */
  script(
    setting: ScriptSetting | undefined,
    game: LoadedGame | null,
    player: number,
    timing: Timing,
    reaction = 0,
  ): Script {
    if (!game) return this.once(['playwright', setting], () => playwrightScript(setting, this.baseDir));
    const { path, module } = game;
    const context = { module, player, timing, reaction, baseDir: this.baseDir };
    return this.once(['script', setting, path, player, timing, reaction], () => resolveScript(setting, context));
  }

  private once<T>(inputs: unknown[], read: () => T): T {
    const key = JSON.stringify(inputs);
    if (!this.remembered.has(key)) {
      if (this.remembered.size >= MOST_REMEMBERED) this.remembered.clear();
      this.remembered.set(key, read());
    }
    return this.remembered.get(key) as T;
  }
}
