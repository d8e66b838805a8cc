import type { GameModule } from '../../../clients/internal.ts';
import { type LinkSpec, resolveNetwork, SettingError } from '../../../netem/index.ts';
import { InputError } from '../../exit.ts';
import { type DeviceProfile, type DeviceSetting, resolveDevice } from '../devices/index.ts';
import { bundleGame, gamePath, loadGame } from '../games/index.ts';
import { digestOf } from './digest.ts';
import { playwrightScript } from './foreign-game.ts';
import type { Timing } from './match-settings.ts';
import type { ScriptSetting } from './schema.ts';
import { resolveScript, type Script } from './script.ts';

export interface LoadedGame {
  readonly path: string;
  readonly module: GameModule;
  /** Its code in one file. */
  readonly bundle: string;
  /** Of the bundle. */
  readonly digest: string;
}

const MOST_REMEMBERED = 500;

/** Reads what an experiment's settings name. Cells share most of it, so each is read once. All throw `SettingError`. */
export class Inputs {
  readonly games = new Map<string, LoadedGame>();
  private readonly refusedGames = new Map<string, SettingError>();
  private readonly remembered = new Map<string, unknown>();

  constructor(readonly baseDir: string) {}

  async game(name: string): Promise<LoadedGame> {
    const known = this.games.get(name);
    if (known) return known;
    if (this.refusedGames.has(name)) throw this.refusedGames.get(name);
    try {
      const path = gamePath(name, this.baseDir);
      const [module, bundle] = [await loadGame(path), await bundleGame(path)];
      const game = { path, module, bundle, digest: digestOf(bundle) };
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
    return this.once(['device', setting], () => resolveDevice(setting, { baseDir: this.baseDir }));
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
