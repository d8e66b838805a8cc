import type { VNode } from 'preact';
import { type BaselineSummary, worstChanges } from '../../overview/changes.ts';
import { headlineFigures } from '../../overview/headline-figures.ts';
import { figureIn, figureLabel, figureText, isTrusted, missText, type Row } from '../../overview/row.ts';
import { effectText } from '../../overview/wording.ts';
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
  if (row.standing === 'unplayable') return `Needs ${row.misses.map(missText).join('; ')}.`;
  const measured = figures.filter((name) => figureIn(row, name) !== null).slice(0, COUNT);
  return measured.map((name) => `${figureLabel(name)}: ${figureText(name, figureIn(row, name))}`).join(' · ');
}

export function WorstCells(): VNode | null {
  const report = useReport();
  const { ranking, rows } = report;
  const worst = ranking.filter((row) => isTrusted(rows[row])).slice(0, COUNT);
  const figures = headlineFigures(report);
  if (worst.length === 0) return null;
  return (
    <Panel title="Worst cells">
      <ol class="entries">
        {worst.map((row) => (
          <li key={row}>
            <StandingBadge row={rows[row]} />
            <p>
              <CellLink row={row} />
              <br />
              <span class="note">{trouble(rows[row], figures)}</span>
            </p>
          </li>
        ))}
      </ol>
    </Panel>
  );
}
