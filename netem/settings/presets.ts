import { SettingError, suggest } from '../setting-error.ts';
import { type DirectionSpec, type LinkSpec, perfectDirection, plainRate } from '../spec.ts';

export interface Preset {
  /** In ms, half each way. */
  rtt: number;
  /** In each direction, like `loss`. */
  jitter?: number;
  loss?: number;
  downKbit?: number;
  upKbit?: number;
  source: string;
}

const chrome = (name: string): string => `Chrome DevTools, "${name}"`;
const webPageTest = (name: string): string => `WebPageTest, "${name}"`;
// Unity does not say which direction its figures are for. They are applied to each.
const unity = (name: string): string => `Unity Multiplayer Tools 2.2, "${name}"`;

export const PRESETS: Readonly<Record<string, Preset>> = {
  perfect: { rtt: 0, source: 'No impairment' },
  fibre: { rtt: 4, downKbit: 20_000, upKbit: 5000, source: webPageTest('FIOS') },
  cable: { rtt: 28, downKbit: 5000, upKbit: 1000, source: webPageTest('Cable') },
  dsl: { rtt: 50, downKbit: 1500, upKbit: 384, source: webPageTest('DSL') },
  wifi: { rtt: 64, jitter: 12, loss: 0.02, source: unity('Broadband') },
  'congested-wifi': { rtt: 100, jitter: 50, loss: 0.01, source: unity('Congested') },
  '5g': { rtt: 60, jitter: 20, loss: 0.04, source: unity('5G') },
  '4g': { rtt: 60, downKbit: 9000, upKbit: 1500, source: chrome('Fast 4G') },
  'slow-4g': { rtt: 150, downKbit: 1600, upKbit: 750, source: chrome('Slow 4G') },
  'lossy-4g': { rtt: 200, jitter: 20, loss: 0.04, source: unity('4G') },
  '3g': { rtt: 400, downKbit: 500, upKbit: 500, source: chrome('3G') },
  edge: { rtt: 840, downKbit: 240, upKbit: 200, source: webPageTest('Edge') },
  satellite: { rtt: 200, jitter: 10, source: unity('Satellite') },
  geostationary: { rtt: 477, source: 'Four times 35,786 km at the speed of light' },
};

export function presetLink(typed: string): LinkSpec {
  const name = typed.trim().toLowerCase().replace(/[ _]/g, '-').replace('fiber', 'fibre').replace('wi-fi', 'wifi');
  if (!Object.hasOwn(PRESETS, name)) throw new SettingError(`There is no preset "${typed}". ${remedyFor(typed)}`);
  const { rtt, jitter = 0, loss = 0, downKbit = 0, upKbit = 0 } = PRESETS[name];
  const direction = (kbit: number): DirectionSpec => ({
    ...perfectDirection(),
    delay: rtt / 2,
    jitter,
    loss: { model: 'random', share: loss, correlation: 0 },
    rate: plainRate(kbit * 1000),
  });
  return { up: direction(upKbit), down: direction(downKbit), preset: name };
}

function remedyFor(typed: string): string {
  if (/\b(delay|loss|rate|netem) /.test(typed)) return `For tc's arguments, write { netem: "${typed}" }.`;
  if (/^[\d.]+ ?m?s$/.test(typed)) return `For a round trip, write { rtt: ${typed} }.`;
  return suggest(typed, Object.keys(PRESETS));
}
