import { groups, max } from 'd3-array';
import { scaleLinear } from 'd3-scale';
import type { VNode } from 'preact';
import { headlineFigures, isMeasured } from '../overview/headline-figures.ts';
import { figureIn, figureLabel, isTrusted, type Row } from '../overview/row.ts';
import { type Along, LineChart } from './charts/line-chart.tsx';
import { type ReportState, useReport } from './context.ts';
import { Heading, Panel } from './layout.tsx';
import { CellTable } from './matrix/cell-table.tsx';

/** A ramp goes along the number of matches. A spike or a soak comes back to a number, so it goes along its stages. */
function courseOf({ axes, rows }: ReportState): { along: Along; xOf(row: Row): number } {
  const [stage, matches] = ['stage', 'matches'].map((wanted) => axes.findIndex(({ name }) => name === wanted));
  const asked = (row: Row): number => Number(axes[matches]?.values[row.at[matches]] ?? 0);
  if (stage >= 0) return { along: { title: 'stage', labels: axes[stage].values }, xOf: ({ at }) => at[stage] };
  const ticks = scaleLinear([0, Math.max(4, max(rows, asked) ?? 0)], [0, 1])
    .nice(4)
    .ticks(4);
  return { along: { title: 'matches', ticks: ticks.map((count) => [count, String(count)]) }, xOf: asked };
}

export function LoadCurves(): VNode {
  const report = useReport();
  const { axes, rows } = report;
  const { along, xOf } = courseOf(report);
  const mode = axes.findIndex(({ name }) => name === 'relay.simulate');
  const modes = groups(rows, ({ at }) => `simulates ${axes[mode]?.values[at[mode]] ?? 'as set'}`);
  const chart = (name: string): VNode => {
    // The generator's own figures show why a stage is invalid.
    const counts = (row: Row): boolean => isTrusted(row) || name.startsWith('generator.');
    const lines = modes.map(([label, stages]) => ({
      label,
      points: stages.map((row) => [xOf(row), counts(row) ? figureIn(row, name) : null] as const),
    }));
    return <LineChart figure={name} lines={lines} along={along} height={180} />;
  };
  return (
    <>
      <Heading title="The relay under load" note="A stage that is not valid is left out of the relay's curves." />
      <div class="pair">
        {headlineFigures(report).map((name) => (
          <Panel key={name} title={figureLabel(name)} note={<code>{name}</code>}>
            {isMeasured(report, name) ? chart(name) : <p class="empty">Not measured in this run.</p>}
          </Panel>
        ))}
      </div>
      <CellTable order={[...rows.keys()]} title="All stages" />
    </>
  );
}
