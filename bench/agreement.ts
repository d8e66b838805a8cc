// How far `sim` is from `browser` over the range that it is checked for. It prints a Markdown table.
// Arguments narrow the run as `--set` does, such as `network.rtt=300ms`.
import { markdownTable } from 'markdown-table';
import type { Cell } from '../reports/index.ts';
import { scratchRun } from './browser/scratch-run.ts';
import { checkBound } from './engine/bound.ts';

interface Compared {
  readonly metric: string;
  readonly heading: string;
  /** The error that counts as agreement, given the browser's figure. */
  bound(real: number): number;
  text(figure: number): string;
}

const COMPARED: readonly Compared[] = [
  { metric: 'rollbackDepth.p50', heading: 'Median depth', bound: () => 1, text: String },
  { metric: 'rollbackDepth.p95', heading: 'p95 depth', bound: () => 1, text: String },
  { metric: 'wavesPerSecond', heading: 'Waves/s', bound: (real) => 0.15 * real, text: (rate) => rate.toFixed(0) },
  { metric: 'cpuMsPerSecond', heading: 'CPU ms/s', bound: (real) => 0.2 * real, text: (cost) => cost.toFixed(0) },
  { metric: 'cancelRate', heading: 'Cancelled %', bound: () => 0.02, text: (share) => (100 * share).toFixed(1) },
];

const matrix = {
  'network.rtt': ['20ms', '120ms', '300ms'],
  'network.loss': ['0%', '2%', '10%'],
  device: ['mid-phone', 'low-phone', 'old-phone'],
};
const settings = { gameOptions: { entities: 500 }, warmup: '2s', duration: '9s', repeats: 1, matrix };
const cells = await scratchRun(settings, { runner: 'sim,browser', set: process.argv.slice(2) });

const conditionsOf = ({ params }: Cell): string[] => Object.keys(matrix).map((axis) => String(params[axis]));
const simulated = new Map(
  cells.filter(({ runner }) => runner === 'sim').map((cell) => [conditionsOf(cell).join(), cell]),
);

const rows = cells
  .filter(({ runner }) => runner === 'browser')
  .map((cell) => {
    const twin = simulated.get(conditionsOf(cell).join());
    const figures = COMPARED.map(({ metric, bound, text }) => {
      const [sim, real] = [twin, cell].map(
        (each) => (each?.status === 'ok' && each.metrics[metric]) as number | false | null,
      );
      if (typeof sim !== 'number' || typeof real !== 'number') return { agrees: false, text: cell.status };
      const agrees = Math.abs(sim - real) <= bound(real);
      return { agrees, text: agrees ? `${text(sim)} / ${text(real)}` : `**${text(sim)} / ${text(real)}**` };
    });
    for (const text of [...cell.reasons, ...cell.warnings]) console.error(`${cell.id}: ${text}`);
    return { conditions: conditionsOf(cell), figures };
  });

console.log('Each figure is sim / browser; bold ones are outside their bound.\n');
console.log(
  markdownTable([
    ['Round trip', 'Loss', 'Device', ...COMPARED.map(({ heading }) => heading)],
    ...rows.map(({ conditions, figures }) => [...conditions, ...figures.map(({ text }) => text)]),
  ]),
  '\n',
);
const agreeing = rows.filter(({ figures }) => figures.every(({ agrees }) => agrees)).length;
checkBound(`cells of ${rows.length} that agree on all five`, agreeing, 'at least', Math.ceil(0.9 * rows.length));
