// Whether the Worker is as slow as was asked, by measures that owe nothing to the throttle's own books.
import { mean } from 'd3-array';
import { measureCell, measureMatch } from '../lab/measure/index.ts';
import { ATTEMPTS } from '../lab/measure/played-match.ts';
import { packagePath } from '../lab/package-root.ts';
import { loadExperiment } from '../lab/plan/experiment/experiment.ts';
import type { ExperimentSettings } from '../lab/plan/experiment/schema.ts';
import { openRunner } from '../lab/runners/live/index.ts';
import { checkBound } from './engine/bound.ts';

const STEP = 1000 / 60;
/** Over 2 ms a step. */
const ROUNDS = 1_000_000;
const TURNS = 3;

interface Played {
  /** Of player 1, whose device it is, and of player 0, who sends it commands. */
  readonly own: Record<string, number>;
  readonly other: Record<string, number>;
  /** The kernel's count for player 1's Worker, in ms a second. */
  readonly threadCpu: number;
  /** From the end of the match until both players had left, in ms. */
  readonly overrun: number;
}

const runner = await openRunner('browser', [], { capacity: 1 });

async function play(
  device: object,
  settings: ExperimentSettings,
  [sent, script] = ['everyStep', 'idle'],
): Promise<Played> {
  const experiment = await loadExperiment({
    runner: 'browser',
    game: packagePath('dist/bench/browser/ballast.js'),
    players: [
      { script: sent, device: { frameRate: 0 } },
      { script, device: { ...device, frameRate: 0 } },
    ],
    ...settings,
  });
  const planned = await experiment.cell(0);
  const plan = planned.plan(0);
  const { from, to } = plan.players[1].client.measured;
  for (let attempt = 1; ; attempt++) {
    const record = await runner.play(plan);
    const match = measureMatch(plan, record, null, 'browser');
    if (match.disturbed && attempt < ATTEMPTS) continue;
    for (const reason of match.reasons) console.log(`MISSED ${match.status}: ${reason}`);
    if (match.status !== 'ok') process.exitCode = 1;
    const [other, own] = measureCell(planned.asked(), [match]).cell.players.map(
      ({ metrics }) => metrics as Played['own'],
    );
    const threadCpu = (1000 * (record.players[1].simulatorThread?.running ?? Number.NaN)) / (to - from);
    return { own, other, threadCpu, overrun: (record.relay.at(-1)?.at ?? Number.NaN) - to };
  }
}

function checkNear(name: string, figure: number, target: number, share: number): void {
  const text = `${name} ${figure.toPrecision(3)} against ${target.toPrecision(3)}, off by %`;
  checkBound(text, 100 * Math.abs(figure / target - 1), 'at most', 100 * share);
}

/**
 * A step's time in a Worker that always has work, against its time for the unthrottled player of the same match.
 * A Worker that is unthrottled and always has work would not do: a core that never rests runs at a higher clock rate.
 */
function slowdownBySteps({ own, other }: Played): number {
  return 1000 / own.resimulationRatio / (other.hostCpuMsPerSecond / other.resimulationRatio);
}

/** Rollbacks so deep that the Worker always has work: its steps a second then fall as its speed does. */
async function slowdowns(): Promise<void> {
  const settings = {
    gameOptions: { rounds: ROUNDS },
    transport: 'websocket' as const,
    network: { rtt: '800ms' },
    engine: { timeout: '500ms' },
    duration: '5s',
  };
  const matches = new Map([1, 2, 4, 6, 10].map((slowdown) => [slowdown, [] as Played[]]));
  // In turns, so that a slow spell of the host falls on all.
  for (let turn = 0; turn < TURNS; turn++) {
    for (const [slowdown, played] of matches) played.push(await play({ slowdown }, settings, ['seldom', 'idle']));
  }
  const meanAt = (slowdown: number, figure: (played: Played) => number): number =>
    mean(matches.get(slowdown) ?? [], figure) ?? Number.NaN;
  for (const slowdown of matches.keys()) {
    if (slowdown > 1) checkNear('slowdown by steps a second:', meanAt(slowdown, slowdownBySteps), slowdown, 0.1);
    if (process.platform !== 'linux') continue;
    const threadCpu = meanAt(slowdown, (played) => played.threadCpu);
    const hostCpu = meanAt(slowdown, ({ own }) => own.hostCpuMsPerSecond);
    if (slowdown > 1) checkNear("  by the thread's share of a core:", 1000 / threadCpu, slowdown, 0.1);
    checkNear(`  at ${slowdown}×, hostCpuMsPerSecond and schedstat:`, hostCpu, threadCpu, 0.1);
  }
}

/** A device k times faster than real time tends to one wave per d·k/(k−1)² steps, with commands d steps late. */
async function waveLaw(): Promise<void> {
  const depth = 12;
  for (const [speed, duration] of [
    [5, '5s'],
    [3, '5s'],
    [2, '8s'],
    [1.5, '18s'],
  ] as const) {
    const settings = { network: { rtt: `${depth * STEP}ms` }, warmup: speed < 2 ? '6s' : '2s', duration };
    const { own } = await play({ stepCost: `${STEP / speed}ms` }, settings);
    checkNear(
      `steps a wave at ${speed}× real time:`,
      60 / own.wavesPerSecond,
      (depth * speed) / (speed - 1) ** 2,
      0.25,
    );
  }
}

async function choke(): Promise<void> {
  const settings = { network: { rtt: '80ms' }, duration: '5s' };
  const calm = await play({}, settings, ['everyStep', 'everyStep']);
  const { own, other, overrun } = await play({ stepCost: '25ms' }, settings, ['everyStep', 'everyStep']);
  checkBound('choked share at 25 ms a step', own.chokedShare, 'at least', 1);
  checkBound('  ms from the end of the match until all had left', overrun, 'at most', 1000);
  for (const metric of ['rollbackDepth.mean', 'rollbacksPerSecond', 'commands.onTime']) {
    checkNear(`  the other player's ${metric}:`, other[metric], calm.other[metric], 0.1);
  }
}

const PARTS = { slowdowns, waveLaw, choke };
try {
  const asked = process.argv.slice(2);
  for (const [name, part] of Object.entries(PARTS)) if (asked.length === 0 || asked.includes(name)) await part();
} finally {
  await runner.close();
}
