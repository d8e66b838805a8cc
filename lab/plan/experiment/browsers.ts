// Which browser a player has, and where that choice means something.
import { SettingError } from '../../../netem/index.ts';
import type { OtherBrowser } from '../match-plan.ts';
import { isNative } from './native-game.ts';
import type { CellSettings } from './schema.ts';

/** Undefined for Chromium. Throws `SettingError` where the choice cannot be played. */
export function browserOf(
  chosen: CellSettings['browser'],
  { runner, game }: Pick<CellSettings, 'runner' | 'game'>,
): OtherBrowser | undefined {
  if (chosen === undefined || chosen === 'chromium') return undefined;
  if (typeof game !== 'string') {
    throw new SettingError(`Only a game on ZeroLag can have ${inWords(chosen)} as a player. Remove it.`);
  }
  if (runner === 'docker') {
    throw new SettingError(`The containers have only Chromium. For ${inWords(chosen)}, use --runner browser.`);
  }
  return chosen;
}

const inWords = (browser: OtherBrowser): string => (browser === 'guest' ? 'a guest' : 'Firefox');

/** `hasOwnDevice`: the player's own entry names one. */
export function browserWarnings(
  browser: OtherBrowser | undefined,
  { runner }: CellSettings,
  hasOwnDevice: boolean,
): string[] {
  return [
    browser && runner === 'sim' && `sim has no browsers, so ${inWords(browser)} takes no part. Add --runner browser.`,
    browser === 'guest' && hasOwnDevice && 'device does nothing to a guest, which plays at its own speed.',
  ].filter((warning) => typeof warning === 'string');
}

/** Adds the browser to the text of a player's device. */
export function describeSeat(
  device: string,
  browser: OtherBrowser | undefined,
  { runner, game }: CellSettings,
): string {
  if (isNative(game)) return 'a process, unthrottled';
  if (!browser || runner === 'sim') return device;
  return browser === 'guest' ? "a guest's real device, unthrottled" : `${device}, in Firefox`;
}
