// The settings of a native game: a server and a client, each a command.
import { type LinkSpec, SettingError } from '../../../netem/index.ts';
import { type DeviceProfile, deviceFingerprint, resolveDevice } from '../devices/index.ts';
import { digestOf } from './digest.ts';
import type { CellSettings } from './schema.ts';
import type { Script } from './script.ts';
import type { Tree } from './source.ts';

export type NativeSetting = Extract<CellSettings['game'], { client: string }>;

export function isNative(game: CellSettings['game']): game is NativeSetting {
  return typeof game !== 'string' && 'client' in game;
}

/** Refuses what a native game cannot obey. `tree` is the cell as written, without defaults. */
export function checkNativeCell({ image }: NativeSetting, { runner }: CellSettings, tree: Tree): void {
  if (runner === 'browser' && process.platform !== 'linux') {
    throw new SettingError("The lab reads a native game's processes as Linux shows them. Use `runner: docker`.", [
      'runner',
    ]);
  }
  if (image !== undefined && runner !== 'docker') {
    const remedy = 'Use it, or run the commands on this machine with --set game.image=null.';
    throw new SettingError(`Only \`runner: docker\` starts an image. ${remedy}`, ['game', 'image']);
  }
  if (tree.transport !== undefined) {
    throw new SettingError('A native game names its own, in game.protocol. Remove it.', ['transport']);
  }
}

export function checkNativeDevice(device: DeviceProfile): void {
  if (deviceFingerprint(device) === deviceFingerprint(resolveDevice(undefined, { baseDir: '.' }))) return;
  throw new SettingError(
    "The lab cannot slow a native client, nor set its frame rate or its clock: it runs at this machine's speed. Remove the device.",
  );
}

export function checkNativeLink({ protocol }: NativeSetting, { blocksUdp }: LinkSpec): void {
  if (protocol === 'udp' && blocksUdp) {
    throw new SettingError('With UDP blocked, a game whose protocol is udp cannot be played. Remove it.', ['udp']);
  }
}

/** A native client plays by itself. */
export function nativeScript(written: unknown): Script {
  if (written !== undefined) {
    throw new SettingError(
      'A native client plays by itself, so it has no script. Remove it. The client gets PLAYER, and `gameOptions` in ZEROLAG_MATCH.',
    );
  }
  return { plan: [], description: 'its own', digest: digestOf('native') };
}
