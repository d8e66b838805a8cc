import type { VNode } from 'preact';
import { useMemo } from 'preact/hooks';
import { headlineFigures, isMeasured } from '../../overview/headline-figures.ts';
import { gameFigureNames } from '../../overview/outcomes.ts';
import { figureLabel } from '../../overview/row.ts';
import { counted } from '../../overview/wording.ts';
import { FIGURES, figureNamed } from '../../results/metrics.ts';
import { LineChart } from '../charts/line-chart.tsx';
import { type ReportState, useReport } from '../context.ts';
import { Choice } from '../controls.tsx';
import { Heading, Panel, Sentence } from '../layout.tsx';
import { CellTable } from './cell-table.tsx';
import { type Grid, gridOf, type Layout } from './grid.ts';
import { HeatMap } from './heat-map.tsx';
import { readingOf } from './reading.ts';
import { HoldChoice, heldValues, PlayerChoice, whoseFigures } from './view.tsx';

/** The axes that the reader chose, or else the first two that vary. */
function layoutOf(report: ReportState): Layout {
  const { axes, choices } = report;
  const order = [...axes.keys()].sort((a, b) => Number(axes[b].values.length > 1) - Number(axes[a].values.length > 1));
  const side = (name: string | undefined, among: number[]): number[] =>
    [...among.filter((axis) => axes[axis].name === name), ...among].slice(0, 1);
  const down = side(choices.down, order);
  return {
    down,
    across: side(
      choices.across,
      order.filter((axis) => axis !== down[0]),
    ),
    fixed: heldValues(report),
  };
}

function AxisChoices({ layout }: { layout: Layout }): VNode {
  const { axes, choose } = useReport();
  const names = axes.map(({ name }) => [name, name] as const);
  const [down, across] = [layout.down, layout.across].map(([axis]) => axes[axis].name);
  const chooseDown = (name: string): void => choose({ down: name, across: name === across ? down : across });
  const chooseAcross = (name: string): void => choose({ across: name, down: name === down ? across : down });
  return (
    <>
      <Choice label="Down" value={down} options={names} onChange={chooseDown} />
      <Choice label="Across" value={across} options={names} onChange={chooseAcross} />
      {axes.map(
        ({ name }, axis) =>
          name !== down && name !== across && <HoldChoice key={name} axis={axis} label={name} free="highest of all" />,
      )}
    </>
  );
}

function Trend({ grid, name }: { grid: Grid; name: string }): VNode {
  const report = useReport();
  const whose = whoseFigures(report);
  const lines = grid.across.labels.map((label, column) => ({
    label,
    points: grid.tiles.map(({ [column]: members }, line) => {
      return [
        line,
        members.length > 0 ? readingOf(report.rows, members, grid.expected, name, whose).value : null,
      ] as const;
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
  const name = [report.choices.metric ?? '', 'deliveryLatency.p95'].find((each) => names.includes(each)) ?? names[0];
  if (names.length === 0) return null;
  return (
    <>
      <div class="controls own-line">
        <Choice
          label="Any metric"
          value={name}
          options={names.map((name) => [name, figureLabel(name)])}
          onChange={(metric) => report.choose({ metric })}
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
  const layout = layoutOf(report);
  const grid = useMemo(() => gridOf(report, layout), [rows, JSON.stringify(layout)]);
  const folded = grid.expected > 1 ? ` Each shows the highest of ${counted(grid.expected, 'cell')}.` : '';
  return (
    <>
      <Heading title="Across the matrix" note={`Choose a tile to look into its cell.${folded}`}>
        {axes.length > 1 && <AxisChoices layout={layout} />}
        <PlayerChoice />
      </Heading>
      <div class="pair">
        {headlineFigures(report).map((name) => (
          <HeatMap key={name} grid={grid} name={name} />
        ))}
      </div>
      {rows.length > 1 && <AnyFigure grid={grid} />}
      {rows.length > 1 && <CellTable order={report.ranking} title="All cells, worst first" />}
    </>
  );
}
