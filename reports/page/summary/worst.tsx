import type { VNode } from 'preact';
import { type BaselineSummary, worstChanges } from '../../overview/changes.ts';
import { headlineFigures } from '../../overview/headline-figures.ts';
import { figureIn, figureLabel, figureText, type Row } from '../../overview/row.ts';
import { effectText } from '../../overview/wording.ts';
import { causeText, missSentence } from '../../verdicts/causes.ts';
import { useReport } from '../context.ts';
import { Panel } from '../layout.tsx';
import { CellLink, ChangeBadge, StandingBadge } from '../marks.tsx';

const COUNT = 3;

export function WorstChanges({ baseline }: { baseline: BaselineSummary }): VNode {
  const changes = worstChanges(baseline, COUNT);
  const underTest = baseline.underTest.length > 0 && `Under test: ${baseline.underTest.join('; ')}`;
  return (
    <Panel title="Worst changes against the baseline" note={underTest}>
      {changes.length === 0 && <p>{baseline.summary}</p>}
      <ol class="entries">
        {changes.map((change) => (
          <li key={change.metric}>
            <ChangeBadge verdict={change.verdict} />
            <p>
              <strong>{figureLabel(change.metric)}</strong> {figureText(change.metric, change.baseline)} →{' '}
              <strong>{figureText(change.metric, change.current)}</strong>
              <br />
              <span class="note">
                {effectText(change)} at <CellLink row={change.row} />
              </span>
            </p>
          </li>
        ))}
      </ol>
    </Panel>
  );
}

function trouble(row: Row, figures: readonly string[]): string {
  if (row.status !== 'ok') return row.reasons[0] ?? '';
  if (row.causes.length > 0) return causeText(row.causes[0]);
  if (row.misses.length > 0) return missSentence(row.misses[0]);
  const measured = figures.filter((name) => figureIn(row, name) !== null).slice(0, COUNT);
  return measured.map((name) => `${figureLabel(name)}: ${figureText(name, figureIn(row, name))}`).join(' · ');
}

export function WorstCells(): VNode {
  const report = useReport();
  const { ranking, rows } = report;
  const troubled = ranking.filter((row) => rows[row].standing !== 'playable');
  const worst = (troubled.length > 0 ? troubled : ranking).slice(0, COUNT);
  const figures = headlineFigures(report);
  return (
    <Panel title={troubled.length > 0 ? 'Worst cells' : 'Hardest cells'}>
      <ol class="entries">
        {worst.map((row) => (
          <li key={row}>
            <StandingBadge row={rows[row]} brief />
            <p>
              <CellLink row={row} />
              <span class="note brief">{trouble(rows[row], figures)}</span>
            </p>
          </li>
        ))}
      </ol>
    </Panel>
  );
}
