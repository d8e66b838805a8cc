import type { VNode } from 'preact';
import type { Curve, Tail } from '../../html/close-up.ts';
import { figureLabel } from '../../overview/row.ts';
import { counted } from '../../overview/wording.ts';
import { Legend } from '../charts/legend.tsx';
import { LineChart, type Point } from '../charts/line-chart.tsx';
import { Panel } from '../layout.tsx';

/** p90 is at 1, p99 at 2 and p99.9 at 3. */
function nines(percent: number): number {
  return -Math.log10(1 - percent / 100);
}

const ALONG = { title: '', ticks: [50, 90, 99, 99.9].map((percent) => [nines(percent), `p${percent}`] as const) };
const LABELS = ['this run', 'baseline'];

function pointsOf(curve: Curve): Point[] {
  return curve.map(([percent, value]) => [nines(percent), value]);
}

export function Tails({ tails }: { tails: readonly Tail[] }): VNode {
  const legend = tails.some(({ baseline }) => baseline) && <Legend of="lines" labels={LABELS} />;
  return (
    <Panel
      title="Distributions"
      note="Each percentile, with the tail stretched. A curve ends where its samples do."
      tools={legend}
    >
      <div class="multiples">
        {tails.map(({ metric, samples, current, baseline }) => {
          const curves = baseline ? [current, baseline] : [current];
          const lines = curves.map((curve, series) => ({ label: LABELS[series], points: pointsOf(curve) }));
          const figure = `${metric}.p50`;
          return (
            <figure key={metric}>
              <figcaption>
                {figureLabel(figure).replace(', p50', '')} <span class="note">{counted(samples, 'sample')}</span>
              </figcaption>
              <LineChart bare figure={figure} lines={lines} along={ALONG} height={130} />
            </figure>
          );
        })}
      </div>
    </Panel>
  );
}
