// How fast `zerolag run` plays 120 duels in `sim`, from the file to the report, beside the first release.
import { execFileSync } from 'node:child_process';
import { copyFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { max, median } from 'd3-array';
import { Cleanup } from '../lab/host/cleanup.ts';
import { packagePath } from '../lab/package-root.ts';
import { openRun } from '../lab/store/run-folder.ts';
import { checkBound } from './engine/bound.ts';
import { firstRelease } from './engine/release.ts';

const ROUNDS = 3;
const [DUELS, SECONDS] = [120, 10];
const ROUND_TRIPS = ['40ms', '80ms', '120ms', '160ms'];
const DUEL = {
  duration: `${SECONDS}s`,
  warmup: '0s',
  repeats: DUELS / ROUND_TRIPS.length,
  network: { jitter: '5ms', loss: '1%' },
  matrix: { 'network.rtt': ROUND_TRIPS },
};
const GAMES = [
  { name: 'arena', settings: { game: 'arena', gameOptions: { entities: 50 } }, leastGain: 2 },
  { name: "the first release's scaffolded game", settings: { game: 'game.ts' }, leastGain: 1.5 },
];

const release = await firstRelease();

/** In seconds. The command fails unless every duel is valid and in sync. */
function timeOfRun(lab: string, cwd: string, out: string): number {
  const began = performance.now();
  execFileSync(process.execPath, [join(lab, 'dist/lab/cli/main.js'), 'run', 'duels.json', '--out', out], { cwd });
  const time = (performance.now() - began) / 1000;
  const played = openRun(join(cwd, out))
    .results()
    .cells.flatMap(({ matches }) => matches).length;
  if (played !== DUELS) throw new Error(`${lab} played ${played} duels, not ${DUELS}`);
  return time;
}

await Cleanup.after(async (cleanup) => {
  for (const { name, settings, leastGain } of GAMES) {
    const dir = await cleanup.folder();
    copyFileSync(join(release, 'lab/init/scaffold/game.ts'), join(dir, 'game.ts'));
    writeFileSync(join(dir, 'duels.json'), JSON.stringify({ ...DUEL, ...settings }));
    const rounds = Array.from({ length: ROUNDS }, (_, round) => ({
      before: timeOfRun(release, dir, `before-${round}`),
      now: timeOfRun(packagePath(), dir, `now-${round}`),
    }));
    const [before, now] = (['before', 'now'] as const).map((when) => median(rounds, (round) => round[when]) as number);
    const pace = Math.round((DUELS * SECONDS) / now);
    console.log(`${name}: ${now.toFixed(2)} s, or ${pace} times real time; the release took ${before.toFixed(2)} s`);
    checkBound('times as fast as the first release', before / now, 'at least', leastGain);
    const { cells } = openRun(join(dir, 'now-0')).results();
    const most = (metric: string): number => (max(cells, ({ metrics }) => metrics[metric]) as number) / 1024;
    checkBound('KiB/s up', most('bytesUpPerSecond'), 'at most', 2);
    checkBound('KiB/s down', most('bytesDownPerSecond'), 'at most', 4);
  }
});
