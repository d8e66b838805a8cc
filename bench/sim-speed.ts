// How much faster than real time one core plays and measures a duel in `sim`, and what that duel sends.
import { median } from 'd3-array';
import { measureCell, measureMatch } from '../lab/measure/index.ts';
import { loadExperiment } from '../lab/plan/experiment/experiment.ts';
import { simulateMatch } from '../lab/runners/sim/index.ts';
import { checkBound, cpuTimeOf } from './engine/bound.ts';

const SECONDS = 60;
const WARM_UP_MATCHES = 3;

const experiment = await loadExperiment({
  gameOptions: { entities: 50 },
  network: { rtt: '80ms' },
  duration: `${SECONDS}s`,
  warmup: '0s',
  repeats: 12,
});
const cell = await experiment.cell(0);
const { module } = cell.game;
const measurements: ReturnType<typeof measureMatch>[] = [];
const costs = cell
  .plans()
  .map((plan) =>
    cpuTimeOf(() => measurements.push(measureMatch(plan, simulateMatch(plan, module), module.game, 'sim'))),
  );
const { status, metrics } = measureCell(cell.asked(), measurements).cell;
if (status !== 'ok') throw new Error(`the duel is ${status}`);

checkBound(
  'times real time, per core',
  (SECONDS * 1000) / (median(costs.slice(WARM_UP_MATCHES)) as number),
  'at least',
  150,
);
checkBound('KiB/s up', (metrics.bytesUpPerSecond as number) / 1024, 'at most', 2);
checkBound('KiB/s down', (metrics.bytesDownPerSecond as number) / 1024, 'at most', 4);
