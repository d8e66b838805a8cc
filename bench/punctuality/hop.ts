// The docker runner's hop on a real kernel, timed from outside. It needs root, for the netem bridge.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { quantile } from 'd3-array';
import { execa } from 'execa';
import { Cleanup } from '../../lab/host/cleanup.ts';
import { packagePath } from '../../lab/package-root.ts';
import { type LinkAchieved, type LinkSpec, type NetworkSetting, resolveNetwork } from '../../netem/index.ts';
import { checkBound } from '../engine/bound.ts';

interface Outcome {
  readonly origin: number;
  readonly achieved: LinkAchieved;
  readonly messages: readonly { sent: number; atRelay: number; atPlayer: number }[];
}

const link = (setting: NetworkSetting): LinkSpec => resolveNetwork(setting, { baseDir: '.' }).spec;

function trial(base: LinkSpec, perSecond: number, changes: object[] = []): object {
  const plan = { base, changes, seed: 1, traceShift: 0, measureFrom: 0, measureTo: 3400 };
  return { plan, kind: 'datagram', perSecond, settle: 1300 };
}

const steady = link({ up: 'delay 20ms', down: 'delay 60ms' });
const TRIALS = {
  steady: trial(steady, 200),
  jittery: trial(link({ rtt: '100ms', jitter: '30ms', loss: '10%' }), 500),
  event: trial(steady, 200, [{ from: 700, to: 1400, spec: link({ up: 'delay 100ms rate 10mbit' }) }]),
  long: trial(link({ up: 'delay 1s' }), 2000),
};

function playTrials(): Promise<Record<keyof typeof TRIALS, Outcome>> {
  return Cleanup.after(async (cleanup) => {
    const folder = await cleanup.folder();
    const [trials, output] = ['trials.json', 'results.json'].map((name) => join(folder, name));
    writeFileSync(trials, JSON.stringify(TRIALS));
    await execa({ cwd: packagePath() })`test/system/guest/run-hop-trials ${trials} ${output}`;
    return JSON.parse(readFileSync(output, 'utf8'));
  });
}

function upDelay(
  { messages, origin }: Outcome,
  { share = 0.5, from = 0, to = Number.POSITIVE_INFINITY } = {},
): number | undefined {
  const chosen = messages.filter(({ sent }) => sent - origin > from && sent - origin < to);
  return quantile(chosen, share, ({ sent, atRelay }) => atRelay - sent);
}

export async function checkHop(): Promise<void> {
  const { steady, jittery, event, long } = await playTrials();
  const check = (name: string, got = Number.NaN, asked = Number.NaN, bound = 2): void =>
    checkBound(`ms by which netem misses ${name}`, Math.abs(got - asked), 'at most', bound);
  check('20 ms up', upDelay(steady), 20);
  check(
    '60 ms down',
    quantile(steady.messages, 0.5, ({ atRelay, atPlayer }) => atPlayer - atRelay),
    60,
  );
  check('20 ms up, as the hop reports it', steady.achieved.up.delay?.achievedP50, 20);
  check('60 ms down, as the hop reports it', steady.achieved.down.delay?.achievedP50, 60);
  check('the median that the hop reports of 50 ± 30 ms', upDelay(jittery), jittery.achieved.up.delay?.achievedP50);
  check('the lower quartile of 50 ± 30 ms', upDelay(jittery, { share: 0.25 }), 35, 6);
  check('100 ms during an event', upDelay(event, { from: 950, to: 1300 }), 100);
  check('20 ms after it', upDelay(event, { from: 1650 }), 20);
  check('1 s at 2,000 packets/s', upDelay(long), 1000, 5);
}
