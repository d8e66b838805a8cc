// How long a table of sessions takes to load, and whether that grows with its rows alone.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Cleanup } from '../lab/host/cleanup.ts';
import { readSessions } from '../lab/plan/population/sessions.ts';
import { checkBound, cpuTimeOf } from './engine/bound.ts';

const rowOf = (row: number): string =>
  [
    (10 + ((row * 7919) % 4000) / 10).toFixed(1),
    row % 40,
    `${(row % 50) / 10}%`,
    150 + (row % 1800),
    1 + (row % 3),
    `region ${row % 12}`,
  ].join();

await Cleanup.after(async (cleanup) => {
  const path = join(await cleanup.folder(), 'sessions.csv');
  const [tenth, whole] = [100_000, 1_000_000].map((rows) => {
    writeFileSync(
      path,
      ['rtt,jitter,loss,score,weight,segment', ...Array.from({ length: rows }, (_, row) => rowOf(row))].join('\n'),
    );
    return cpuTimeOf(() => readSessions(path));
  });
  console.log(`A million sessions take ${(whole / 1000).toFixed(1)} s of CPU.`);
  checkBound('against a tenth of them', whole / tenth, 'at most', 20);
});
