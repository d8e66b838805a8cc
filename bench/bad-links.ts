// Whether the send budget keeps Chromium's data channel clear on long links with loss.
import { scratchRun } from './browser/scratch-run.ts';
import { checkBound } from './engine/bound.ts';

const LINKS = [
  { rtt: 300, jitter: 0, loss: 10 },
  { rtt: 480, jitter: 0, loss: 1 },
  { rtt: 480, jitter: 35, loss: 5 },
];

for (const { rtt, jitter, loss } of LINKS) {
  for (const timeout of [200, 400]) {
    const [{ status, reasons, metrics }] = await scratchRun({
      runner: 'browser',
      duration: '30s',
      repeats: 1,
      network: { rtt: `${rtt}ms`, jitter: `${jitter}ms`, loss: `${loss}%` },
      engine: { timeout: `${timeout}ms` },
    });
    console.log(`\n${rtt} ± ${jitter} ms, ${loss}% loss, timeout ${timeout} ms: ${[status, ...reasons].join('\n')}`);
    const figure = (name: string): number => (status === 'ok' ? metrics[name] : null) ?? Number.NaN;
    checkBound("the game's median round trip ÷ the link's", figure('link.rtt.p50') / rtt, 'at most', 1.15);
    checkBound("its p95 ÷ the link's round trip", figure('link.rtt.p95') / rtt, 'at most', 1.6);
    checkBound('bytes a second up', figure('bytesUpPerSecond'), 'at most', 2400);
    checkBound('bytes a second down', figure('bytesDownPerSecond'), 'at most', 2400);
  }
}
