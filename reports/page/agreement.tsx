import { max } from 'd3-array';
import { scaleLinear } from 'd3-scale';
import type { VNode } from 'preact';
import { AGREEMENT_COLUMNS, agreementTexts, type Agreement as FigureAgreement } from '../overview/agreement.ts';
import { figureLabel, figureText } from '../overview/row.ts';
import { useReport } from './context.ts';
import { Heading, Panel, Table } from './layout.tsx';
import { CellLink } from './marks.tsx';

const SIZE = 150;

function Scatter({ figure: { metric, pairs } }: { figure: FigureAgreement }): VNode {
  const { rows } = useReport();
  const top = max(pairs, ({ sim, real }) => Math.max(sim, real)) || 1;
  const place = scaleLinear([0, top], [6, SIZE - 6]);
  return (
    <figure class="chart scatter">
      <figcaption>
        {figureLabel(metric)} <span class="note">0 to {figureText(metric, top)}</span>
      </figcaption>
      <svg viewBox={`0 0 ${SIZE} ${SIZE}`} role="img" aria-label={`${figureLabel(metric)}: simulated against real`}>
        <path class="rule" d={`M0 0V${SIZE}H${SIZE}M0 ${SIZE}L${SIZE} 0`} />
        {pairs.map(({ row, sim, real, agrees }) => (
          <circle key={row} class={agrees ? 'within' : 'beyond'} cx={place(real)} cy={SIZE - place(sim)} r="3">
            <title>{`${rows[row].label}: ${figureText(metric, real)}, in sim ${figureText(metric, sim)}`}</title>
          </circle>
        ))}
      </svg>
    </figure>
  );
}

export function Agreement(): VNode {
  const { agreement } = useReport();
  const rows = agreement.map((figure) => [
    figureLabel(figure.metric),
    <CellLink key="cell" row={figure.worst.row} />,
    ...agreementTexts(figure),
  ]);
  return (
    <>
      <Heading
        title="The simulator's error"
        note="An error is sim minus the real runner, in cells that were valid on both."
      />
      <Panel
        title="Simulated against real"
        note="Real runs across and sim up: on the diagonal they agree. A ring is beyond the bound."
      >
        <div class="multiples small">
          {agreement.map((figure) => figure.bound && <Scatter key={figure.metric} figure={figure} />)}
        </div>
        <Table columns={['Metric', 'Largest error at', ...AGREEMENT_COLUMNS]} words={2} rows={rows} />
      </Panel>
    </>
  );
}
