import { markdownTable } from 'markdown-table';
import { type Cell, judgePlayers } from '../../reports/index.ts';

interface Compared {
  readonly metric: string;
  readonly heading: string;
  /** The error that counts as agreement, given the real figure. */
  bound(real: number): number;
  text(figure: number): string;
}

const COMPARED: readonly Compared[] = [
  { metric: 'rollbackDepth.p50', heading: 'Median depth', bound: () => 1, text: String },
  { metric: 'rollbackDepth.p95', heading: 'p95 depth', bound: () => 1, text: String },
  { metric: 'wavesPerSecond', heading: 'Waves/s', bound: (real) => 0.15 * real, text: (rate) => rate.toFixed(0) },
  { metric: 'cpuMsPerSecond', heading: 'CPU ms/s', bound: (real) => 0.2 * real, text: (cost) => cost.toFixed(0) },
  {
    metric: 'cancelRate',
    heading: 'Cancelled %',
    bound: (real) => Math.max(0.03, real / 5),
    text: (share) => (100 * share).toFixed(1),
  },
];

function standingOf({ status, players, playable }: Cell): string {
  return status === 'ok'
    ? judgePlayers(
        players.map(({ metrics }) => metrics),
        playable,
      ).standing
    : status;
}

function compare(model: Cell, real: Cell): { agrees: boolean; text: string }[] {
  const entry = (agrees: boolean, text: string) => ({ agrees, text: agrees ? text : `**${text}**` });
  const areValid = model.status === 'ok' && real.status === 'ok';
  const figures = COMPARED.map(({ metric, bound, text }) => {
    const [guess, truth] = [model, real].map(({ metrics }) => metrics[metric] ?? null);
    const shown = [guess, truth].map((figure) => (figure === null ? '–' : text(figure))).join(' / ');
    const isClose = guess === null || truth === null ? guess === truth : Math.abs(guess - truth) <= bound(truth);
    return entry(areValid && isClose, shown);
  });
  const [modelled, played] = [model, real].map(standingOf);
  return [entry(areValid && modelled === played, `${modelled} / ${played}`), ...figures];
}

/** Prints a Markdown table of cells that were each played twice. Returns how many agree on every figure. */
export function printAgreement(sides: string, rows: readonly { name: string; model: Cell; real: Cell }[]): number {
  for (const { name, model, real } of rows) {
    for (const text of [...model.reasons, ...real.reasons, ...real.warnings]) console.error(`${name}: ${text}`);
  }
  const compared = rows.map(({ model, real }) => compare(model, real));
  const head = ['Cell', 'Verdict', ...COMPARED.map(({ heading }) => heading)];
  const lines = compared.map((figures, index) => [rows[index].name, ...figures.map(({ text }) => text)]);
  console.log(`\nEach figure is ${sides}; bold ones are outside their bound.\n`);
  console.log(markdownTable([head, ...lines], { alignDelimiters: false }), '\n');
  return compared.filter((figures) => figures.every(({ agrees }) => agrees)).length;
}
