// The settings of a game on another netcode: a server, a page and a Playwright script.
import { statSync } from 'node:fs';
import { basename, dirname, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { type BuildFailure, type BuildOptions, buildSync, formatMessagesSync } from 'esbuild';
import { type MatchSettings, matchSettings } from '../../../engine/internal.ts';
import { SettingError } from '../../../netem/index.ts';
import { destinationOf, fillIn } from '../destination.ts';
import type { DeviceProfile } from '../devices/index.ts';
import { digestOf } from './digest.ts';
import type { Timing } from './match-settings.ts';
import { checkNativeCell, isNative } from './native-game.ts';
import type { CellSettings, ScriptSetting } from './schema.ts';
import type { Script } from './script.ts';
import type { Tree } from './source.ts';

export type ForeignSetting = Exclude<CellSettings['game'], string>;

const KIND = 'a game on another netcode';
/** Of a headless browser's display. */
const MOST_FRAMES = 60;

/** Of a game of either kind, as the file gives it. */
export function gameName({ game }: CellSettings): string {
  return typeof game === 'string' ? game : (game.name ?? game.server);
}

function checkUrl(written: string): void {
  const text = fillIn(fillIn(written, 'PORT', 1024), 'PLAYER', 0);
  const remedy = 'Write one such as http://localhost:$PORT/.';
  if (!/^https?:\/\//i.test(text) || !URL.canParse(text)) {
    throw new SettingError(`"${written}" is not the URL of a page. ${remedy}`, ['game', 'url']);
  }
  if (!destinationOf(new URL(text))) {
    throw new SettingError(`The lab starts the server itself, so the URL must be on this machine. ${remedy}`, [
      'game',
      'url',
    ]);
  }
}

/** Refuses what only the ZeroLag engine could obey. `tree` is the cell as written, without defaults. */
export function checkForeignCell(game: ForeignSetting, cell: CellSettings, tree: Tree): void {
  const { runner } = cell;
  if (runner === 'sim') {
    throw new SettingError(`sim plays only games on ZeroLag. For ${KIND}, use \`runner: browser\` or docker.`, [
      'runner',
    ]);
  }
  if (process.platform === 'win32') throw new SettingError(`On Windows, run ${KIND} in WSL.`, ['game']);
  for (const key of ['engine', 'relay'].filter((name) => tree[name] !== undefined)) {
    const remedy = 'Remove it. `gameOptions` reach your server and your script.';
    throw new SettingError(`It sets ZeroLag's ${key}, which ${KIND} does not have. ${remedy}`, [key]);
  }
  if (isNative(game)) checkNativeCell(game, cell, tree);
  else checkPageCell(game.url, tree);
}

function checkPageCell(url: string, tree: Tree): void {
  if (tree.transport !== undefined && tree.transport !== 'websocket') {
    throw new SettingError(`The page of ${KIND} chooses its own transports. Remove it.`, ['transport']);
  }
  checkUrl(url);
}

/** Throws `SettingError`. */
export function checkForeignDevice({ speed, frameRate, clockOffset, clockDrift }: DeviceProfile): void {
  if (speed.kind === 'stepCost') {
    throw new SettingError(`The lab cannot see the steps of ${KIND}. Use slowdown or a preset in place of stepCost.`);
  }
  if (clockOffset !== 0 || clockDrift !== 0) {
    throw new SettingError(`The lab cannot move the clock of ${KIND}. Remove clockOffset and clockDrift.`);
  }
  if (frameRate === 0 || frameRate > MOST_FRAMES) {
    throw new SettingError(
      `The page of ${KIND} runs on the browser's frames. Use a frameRate from 1 to ${MOST_FRAMES}.`,
    );
  }
}

/** Only the players, the seed and the options mean anything to such a game. */
export function foreignSettings(cell: CellSettings, timing: Timing): MatchSettings & { endStep: number } {
  const players = typeof cell.players === 'number' ? cell.players : cell.players.length;
  const settings = matchSettings({ players, seed: cell.seed, options: cell.gameOptions });
  return { ...settings, endStep: Math.ceil(((timing.warmup + timing.duration) * settings.stepRate) / 1000) };
}

function build(path: string, options: BuildOptions): { text: string; exports: string[] } {
  try {
    const { outputFiles, metafile } = buildSync({
      ...options,
      entryPoints: [path],
      outfile: `${path}.bundle.js`,
      write: false,
      metafile: true,
      bundle: true,
      platform: 'node',
      // Playwright reads its own files at run time.
      external: ['playwright', 'playwright-core', '@playwright/*'],
      minifyWhitespace: true,
      logLevel: 'silent',
    });
    return { text: outputFiles[0].text, exports: Object.values(metafile.outputs)[0].exports };
  } catch (error) {
    const { errors } = error as Partial<BuildFailure>;
    if (!errors) throw error;
    throw new SettingError(
      `${path} does not build:\n${formatMessagesSync(errors, { kind: 'error' }).join('').trimEnd()}`,
    );
  }
}

/** Bundles a Playwright script, without running it. Throws `SettingError`. */
export function playwrightScript(setting: ScriptSetting | undefined, baseDir: string): Script {
  const remedy = 'Give the path of a Playwright script that exports `join`, `play` or both.';
  if (typeof setting !== 'string') throw new SettingError(`The lab has no bots for ${KIND}. ${remedy}`);
  const path = resolve(baseDir, setting);
  if (!statSync(path, { throwIfNoEntry: false })?.isFile())
    throw new SettingError(`There is no file ${path}. ${remedy}`);
  // This build holds no path of this machine, and names the exports.
  const { text, exports } = build(path, { format: 'esm' });
  if (!exports.includes('join') && !exports.includes('play')) {
    throw new SettingError(
      `${path} exports neither \`join\` nor \`play\`. Write \`export async function play({ page, signal }) {…}\`.`,
    );
  }
  const { text: code } = build(path, {
    format: 'cjs',
    sourcemap: 'inline',
    sourcesContent: false,
    sourceRoot: `${pathToFileURL(dirname(path))}/`,
    define: { 'import.meta.url': JSON.stringify(pathToFileURL(path)) },
    banner: { js: `"use strict"; require = require("node:module").createRequire(${JSON.stringify(path)});` },
  });
  return { plan: [], code, description: basename(path), digest: digestOf(text) };
}
