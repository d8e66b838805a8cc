import { isSeeing, type Span } from '../../../clients/internal.ts';
import {
  type LinkPlan,
  type LinkSpec,
  linkFingerprint,
  type NetworkSetting,
  overlayNetwork,
  parseDuration,
  SettingError,
} from '../../../netem/index.ts';
import {
  DEVICE_KINDS,
  type DeviceProfile,
  type DeviceSetting,
  deviceFingerprint,
  deviceFor,
  expandDevice,
} from '../devices/index.ts';
import type { OtherBrowser } from '../match-plan.ts';
import { browserOf, browserWarnings } from './browsers.ts';
import { freezesOf, linkChanges, type TimedEvent } from './events.ts';
import { checkForeignDevice } from './foreign-game.ts';
import type { Inputs, LoadedGame } from './inputs.ts';
import type { Timing } from './match-settings.ts';
import { checkNativeDevice, checkNativeLink, isNative, nativeScript } from './native-game.ts';
import { at, type Path } from './problem.ts';
import type { CellSettings, ScriptSetting } from './schema.ts';
import type { Script } from './script.ts';
import { isTree } from './source.ts';

/** What one player meets in every match of a cell. */
export interface PlayerConditions {
  readonly link: Pick<LinkPlan, 'base' | 'changes'>;
  readonly device: DeviceProfile;
  readonly browser: OtherBrowser | undefined;
  readonly script: Script;
  readonly freezes: readonly Span[];
  readonly warnings: readonly string[];
}

export interface PlayerContext {
  readonly cell: CellSettings;
  /** Null for one on another netcode. */
  readonly game: LoadedGame | null;
  readonly timing: Timing;
  readonly events: readonly TimedEvent[];
  readonly inputs: Inputs;
}

/** As for a network: a new speed replaces the device, and anything else adjusts it. */
function overlayDevice(base: DeviceSetting | undefined, change: DeviceSetting): DeviceSetting {
  if (base === undefined || !isTree(change) || DEVICE_KINDS.some((kind) => kind in change)) return change;
  return { ...expandDevice(base), ...change };
}

/** Throws `SettingError`. */
export function conditionsOf(player: number, { cell, game, timing, events, inputs }: PlayerContext): PlayerConditions {
  const native = isNative(cell.game) ? cell.game : null;
  const gameScript = typeof cell.game === 'object' && 'url' in cell.game ? cell.game.script : undefined;
  const scriptOf = (setting: ScriptSetting | undefined, reaction?: number): Script =>
    native ? nativeScript(setting) : inputs.script(setting ?? gameScript, game, player, timing, reaction);
  // The defaults alone first, so that a mistake in them is not laid to a player.
  at(['network'], () => inputs.network(cell.network));
  at(['device'], () => inputs.device(cell.device));
  if (gameScript !== undefined) at(['game', 'script'], () => scriptOf(gameScript));
  if (typeof cell.script === 'string') at(['script'], () => scriptOf(cell.script));
  const own = (Array.isArray(cell.players) && cell.players[player]) || {};
  const pathOf = (key: keyof typeof own): Path => (own[key] === undefined ? [key] : ['players', player, key]);

  const warnings: string[] = [];
  const specOf = (setting: NetworkSetting | undefined): LinkSpec => {
    const resolved = inputs.network(setting);
    warnings.push(...resolved.warnings);
    return resolved.spec;
  };
  const network = own.network === undefined ? cell.network : overlayNetwork(cell.network, own.network);
  const base = at(pathOf('network'), () => specOf(network));
  if (native) at(pathOf('network'), () => checkNativeLink(native, base));
  const ownEvents = events.filter((event) => (event.player ?? player) === player);
  const changes = linkChanges(ownEvents, network, specOf);

  const chosen = own.device === undefined ? cell.device : overlayDevice(cell.device, own.device);
  const browser = at(pathOf('browser'), () => browserOf(own.browser ?? cell.browser, cell));
  warnings.push(...browserWarnings(browser, cell, own.device !== undefined));
  const device = at(pathOf('device'), () => inputs.device(browser === 'guest' ? undefined : chosen));
  if (!game) at(pathOf('device'), () => (native ? checkNativeDevice : checkForeignDevice)(device));
  else if (cell.runner === 'sim' && !game.module.costs && deviceFor(device).device.slowdown !== 1) {
    throw new SettingError(
      `sim slows a device by the game's cost model, and ${game.module.game.name} has none. ` +
        'Add `costs` to its module (`zerolag calibrate` measures them), set stepCost, or use --runner browser.',
      [...pathOf('device')],
    );
  }
  const reaction = at(pathOf('reaction'), () => parseDuration(own.reaction ?? cell.reaction ?? 0));
  const script = at(pathOf('script'), () => scriptOf(own.script ?? cell.script, reaction));
  if (reaction > 0 && !isSeeing(script.plan)) {
    warnings.push(`reaction does nothing to the script "${script.description}", which keeps to a schedule.`);
  }
  return { link: { base, changes }, device, browser, script, freezes: freezesOf(ownEvents), warnings };
}

/** Equal for players who meet the same conditions, wherever their files are. */
export function fingerprintOf({ link, device, browser, script, freezes }: PlayerConditions): unknown[] {
  return [
    linkFingerprint(link.base),
    link.changes.map(({ from, to, spec }) => [from, to, linkFingerprint(spec)]),
    deviceFingerprint(device),
    script.digest,
    freezes,
    ...(browser ? [browser] : []),
  ];
}
