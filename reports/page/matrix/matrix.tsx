import type { VNode } from 'preact';
import { useMemo, useState } from 'preact/hooks';
import { headlineFigures, isMeasured } from '../../overview/headline-figures.ts';
import { gameFigureNames } from '../../overview/outcomes.ts';
import { figureLabel } from '../../overview/row.ts';
import { counted } from '../../overview/wording.ts';
import { FIGURES, figureNamed } from '../../results/metrics.ts';
import { LineChart } from '../charts/line-chart.tsx';
import { useReport } from '../context.ts';
import { Choice } from '../controls.tsx';
import { Heading, Panel, Sentence } from '../layout.tsx';
import { CellTable } from './cell-table.tsx';
import { type Grid, gridOf, type Layout } from './grid.ts';
import { HeatMap } from './heat-map.tsx';
import { OutcomeTable } from './outcome-table.tsx';
import { readingOf } from './reading.ts';

function AxisChoices({ layout, onChange }: { layout: Layout; onChange(layout: Layout): void }): VNode {
  const { axes } = useReport();
  const { down, across, fixed } = layout;
  const names = axes.map(({ name }, axis) => [axis, name] as const);
  const chooseDown = (axis: number): void =>
    onChange({ fixed, down: [axis], across: axis === across[0] ? down : across });
  const chooseAcross = (axis: number): void =>
    onChange({ fixed, across: [axis], down: axis === down[0] ? across : down });
  return (
    <>
      <Choice label="Down" value={down[0]} options={names} onChange={chooseDown} />
      <Choice label="Across" value={across[0]} options={names} onChange={chooseAcross} />
      {names
        .filter(([axis]) => axis !== down[0] && axis !== across[0])
        .map(([axis, name]) => (
          <Choice<number | undefined>
            key={name}
            label={name}
            value={fixed[axis]}
            options={[[undefined, 'highest of all'], ...axes[axis].values.entries()]}
            onChange={(position) => onChange({ ...layout, fixed: { ...fixed, [axis]: position } })}
          />
        ))}
    </>
  );
}

function Trend({ grid, name }: { grid: Grid; name: string }): VNode {
  const { rows } = useReport();
  const lines = grid.across.labels.map((label, column) => ({
    label,
    points: grid.tiles.map(({ [column]: members }, line) => {
      return [line, members.length > 0 ? readingOf(rows, members, grid.expected, name).value : null] as const;
    }),
  }));
  return (
    <Panel
      title={`${figureLabel(name)} by ${grid.down.title}`}
      note={<Sentence text={figureNamed(name)?.definition ?? ''} />}
    >
      <LineChart figure={name} lines={lines} along={{ title: grid.down.title, labels: grid.down.labels }} />
    </Panel>
  );
}

function AnyFigure({ grid }: { grid: Grid }): VNode | null {
  const report = useReport();
  const names = useMemo(
    () => [...[...FIGURES.keys()].filter((name) => isMeasured(report, name)), ...gameFigureNames(report.rows)],
    [report.rows],
  );
  const [name, setName] = useState(names.includes('deliveryLatency.p95') ? 'deliveryLatency.p95' : names[0]);
  if (names.length === 0) return null;
  return (
    <>
      <div class="controls own-line">
        <Choice
          label="Any metric"
          value={name}
          options={names.map((name) => [name, figureLabel(name)])}
          onChange={setName}
        />
      </div>
      <div class="pair">
        <HeatMap grid={grid} name={name} />
        {grid.down.labels.length > 1 && <Trend grid={grid} name={name} />}
      </div>
    </>
  );
}

export function Matrix(): VNode {
  const report = useReport();
  const { axes, rows } = report;
  const [layout, setLayout] = useState<Layout>(() => {
    const order = [...axes.keys()].sort(
      (a, b) => Number(axes[b].values.length > 1) - Number(axes[a].values.length > 1),
    );
    return { down: order.slice(0, 1), across: order.slice(1, 2), fixed: {} };
  });
  const grid = useMemo(() => gridOf(report, layout), [rows, layout]);
  const folded = grid.expected > 1 ? ` Each shows the highest of ${counted(grid.expected, 'cell')}.` : '';
  return (
    <>
      <Heading title="Across the matrix" note={`Choose a tile to look into its cell.${folded}`}>
        {axes.length > 1 && <AxisChoices layout={layout} onChange={setLayout} />}
      </Heading>
      <div class="pair">
        {headlineFigures(report).map((name) => (
          <HeatMap key={name} grid={grid} name={name} />
        ))}
      </div>
      {rows.length > 1 && <AnyFigure grid={grid} />}
      {rows.length > 1 && <CellTable order={report.ranking} title="All cells, worst first" />}
      <OutcomeTable />
    </>
  );
}
