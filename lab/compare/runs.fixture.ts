import { createRandom } from '../../engine/index.ts';

/** A cell whose matches have these figures, given as a list for each. */
export function cellOf(figures, overrides = {}) {
  const { firstSeed = 1, ...rest } = overrides;
  const repeats = Object.values(figures)[0].length;
  const matches = Array.from({ length: repeats }, (_, match) => ({
    seed: firstSeed + match,
    status: 'ok',
    metrics: Object.fromEntries(Object.entries(figures).map(([name, values]) => [name, values[match]])),
  }));
  const players = [{ network: 'rtt 80ms', device: 'desktop', script: 'duel' }];
  return {
    ...{ id: 'a', params: {}, runner: 'sim', status: 'ok', reasons: [], warnings: [], modelled: [] },
    conditions: { fingerprint: 'f', duration: 20_000, warmup: 2000, players, events: [] },
    settings: { game: 'arena', gameOptions: {}, transport: 'webrtc', engine: { timeout: 200 } },
    ...{ finalHashes: [], desync: null, metrics: matches[0].metrics, intervals: {}, players: [], matches },
    ...rest,
  };
}

export function runOf(...cells) {
  return {
    ...{ format: 1, kind: 'matches', runner: cells[0]?.runner ?? 'sim', name: 'test', game: 'arena', version: '0' },
    ...{ label: null, commit: null, code: null },
    ...{ command: ['run', 'test.yaml'], shard: null, plannedCells: cells.length, axes: [], warnings: [] },
    host: { platform: 'linux', cpu: 'any', cores: 1, node: '20', browser: null },
    ...{ thresholds: [], timing: { started: '2026-01-01T00:00:00Z', elapsed: 1 }, cells },
  };
}

/** Draws lists of roughly normal figures. */
export function noise(seed) {
  const random = createRandom(seed);
  const normal = () => Array.from({ length: 12 }, () => random.fraction()).reduce((a, b) => a + b) - 6;
  return (length, mean, deviation) => Array.from({ length }, () => mean + deviation * normal());
}
