import { scratchRun } from '../browser/scratch-run.ts';
import { checkBound } from '../engine/bound.ts';

const MATCH = { runner: 'browser', warmup: '1s', duration: '4s' } as const;

export async function checkBrowsers(): Promise<void> {
  for (const rtt of [40, 160]) {
    const [{ metrics }] = await scratchRun({ ...MATCH, network: { rtt: `${rtt}ms` } });
    const error = Math.abs((metrics['link.rtt.p50'] ?? Number.NaN) - rtt);
    checkBound(`ms by which a browser's round trip misses ${rtt} ms`, error, 'at most', 10);
  }
  const [{ players }] = await scratchRun({ ...MATCH, events: [{ at: '1s', for: '1s', player: 1, freeze: true }] });
  const longest = players[0].metrics['frameTime.max'] ?? Number.NaN;
  checkBound('ms of the longest frame while the other player is frozen', longest, 'at most', 500);
}
