import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { figureLabel } from '../../overview/row.ts';
import {
  cellOfDrift,
  driftCourse,
  driftSize,
  pointText,
  runTexts,
  TREND_WORDS,
  trendCaveats,
} from '../../overview/trend-wording.ts';
import { counted } from '../../overview/wording.ts';
import { formatFigure } from '../../results/metrics.ts';
import { cellLabel } from '../../results/places.ts';
import type { Trend, TrendCell } from '../../results/trend.ts';
import { Bar } from '../bar.tsx';
import { LineChart, type Point } from '../charts/line-chart.tsx';
import { Choice, Fold, useShortList } from '../controls.tsx';
import { Heading, Panel, Table } from '../layout.tsx';
import { Badge, Icon, type Tone } from '../marks.tsx';

const TONES: Record<Trend['outcome'], Tone> = { drifting: 'bad', steady: 'good', unjudged: 'doubt' };

function Course({ trend, cell, metric }: { trend: Trend; cell: TrendCell; metric: string }): VNode {
  const points = cell.figures[metric].map((point, run): Point => [run, point?.value ?? null, point?.interval]);
  const along = { title: 'run', labels: trend.runs.map(({ title }) => title) };
  return <LineChart figure={metric} lines={[{ label: figureLabel(metric), points }]} along={along} height={170} />;
}

function Summary({ trend }: { trend: Trend }): VNode {
  const { name, outcome, summary, runs, cells } = trend;
  const [drifts, moreDrifts] = useShortList(trend.drifts, 6);
  const [caveats, moreCaveats] = useShortList(trendCaveats(trend), 4);
  return (
    <>
      <h1>{name}, over time</h1>
      <p class="note">{`${counted(runs.length, 'run')} · ${counted(cells.length, 'cell')}`}</p>
      <p class={`verdict ${TONES[outcome]}`}>
        <Icon tone={TONES[outcome]} />
        <span>
          <strong>{TREND_WORDS[outcome]}:</strong> {summary}
        </span>
      </p>
      <div class="stack">
        {drifts.length > 0 && (
          <div class="pair">
            {drifts.map((drift) => {
              const cell = cellOfDrift(trend, drift);
              const note = `${cells.length > 1 ? `${cellLabel(cell)}: ` : ''}${driftCourse(trend, drift)}`;
              return (
                <Panel
                  key={cell.id + drift.metric}
                  title={`${figureLabel(drift.metric)}: ${driftSize(drift)}`}
                  note={note}
                >
                  <Course trend={trend} cell={cell} metric={drift.metric} />
                </Panel>
              );
            })}
          </div>
        )}
        {moreDrifts}
        {caveats.length > 0 && (
          <Panel title="Read with care">
            <ul class="plain-list caveats">
              {caveats.map((text) => (
                <li key={text}>{text}</li>
              ))}
            </ul>
            {moreCaveats}
          </Panel>
        )}
      </div>
    </>
  );
}

function Figures({ trend }: { trend: Trend }): VNode {
  const { cells, runs, drifts, tolerance } = trend;
  const [cell, choose] = useState(drifts.length > 0 ? cellOfDrift(trend, drifts[0]) : cells[0]);
  const metrics = Object.keys(cell.figures);
  const [shown, more] = useShortList(metrics, 12);
  const margin = formatFigure(tolerance, 'share');
  const note = `Each point is the mean over a run's matches, with its 95% interval. A drift must pass both chance and a margin of ${margin}, or the figure's floor.`;
  return (
    <>
      <Heading title="Every figure" note={note}>
        {cells.length > 1 && (
          <Choice label="Cell" value={cell} options={cells.map((own) => [own, cellLabel(own)])} onChange={choose} />
        )}
      </Heading>
      <Panel title={cellLabel(cell)}>
        {metrics.length === 0 && <p class="empty">No run has valid figures for this cell.</p>}
        <div class="multiples">
          {shown.map((metric) => (
            <figure key={metric}>
              <figcaption>
                {figureLabel(metric)}{' '}
                {drifts.some((drift) => drift.cell === cell.id && drift.metric === metric) && (
                  <Badge tone="bad">drift</Badge>
                )}
              </figcaption>
              <Course trend={trend} cell={cell} metric={metric} />
            </figure>
          ))}
        </div>
        {more}
      </Panel>
      <Fold title="As a table">
        <Table
          columns={['Figure', ...runs.map(({ title }) => title)]}
          rows={metrics.map((metric) => [metric, ...cell.figures[metric].map((point) => pointText(metric, point))])}
        />
      </Fold>
    </>
  );
}

export function TrendPage({ trend }: { trend: Trend }): VNode {
  const hasCells = trend.cells.length > 0;
  return (
    <>
      <Bar>
        <a href="#summary">Summary</a>
        {hasCells && <a href="#figures">Figures</a>}
        <a href="#runs">Runs</a>
      </Bar>
      <main>
        <section id="summary" aria-label="Summary">
          <Summary trend={trend} />
        </section>
        {hasCells && (
          <section id="figures" aria-label="Figures">
            <Figures trend={trend} />
          </section>
        )}
        <section id="runs" aria-label="Runs">
          <Heading title="Runs" note="In the order given, each with what changed since the one before." />
          <div class="panel">
            <ul class="entries runs">
              {runTexts(trend).map(([title, commit, started, changes], run) => (
                <li key={run}>
                  <strong>{title}</strong>
                  <div>
                    <p class="note">{[commit, `${started} UTC`].filter(Boolean).join(' · ')}</p>
                    <p>{changes}</p>
                  </div>
                </li>
              ))}
            </ul>
          </div>
        </section>
      </main>
    </>
  );
}
