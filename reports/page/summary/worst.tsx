import type { VNode } from 'preact';
import { type BaselineSummary, worstChanges } from '../../overview/changes.ts';
import { headlineFigures } from '../../overview/headline-figures.ts';
import { figureIn, figureLabel, figureText, type Row, spreadText } from '../../overview/row.ts';
import { effectText } from '../../overview/wording.ts';
import { missSentence } from '../../verdicts/causes.ts';
import { useReport } from '../context.ts';
import { useShortList } from '../controls.tsx';
import { Panel, Sentence } from '../layout.tsx';
import { CauseText, CellLink, ChangeBadge, StandingBadge } from '../marks.tsx';

const COUNT = 3;

export function WorstChanges({ baseline }: { baseline: BaselineSummary }): VNode {
  const changes = worstChanges(baseline, COUNT);
  const underTest = baseline.underTest.length > 0 ? ` Under test: ${baseline.underTest.join('; ')}` : '';
  return (
    <Panel title="Worst changes against the baseline" note={`The baseline is ${baseline.name}.${underTest}`}>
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

function Trouble({ row, figures }: { row: Row; figures: readonly string[] }): VNode {
  // The first remedy alone may leave the cell unplayable.
  if (row.causes.length > 0)
    return (
      <>
        {row.causes.map((cause) => (
          <CauseText key={cause.what} cause={cause} />
        ))}
      </>
    );
  const measured = figures.filter((name) => figureIn(row, name) !== null).slice(0, COUNT);
  const readings = measured.map((name) => `${figureLabel(name)}: ${spreadText(row, name)}`).join(' · ');
  return (
    <span class="note brief">
      <Sentence text={row.reasons[0] ?? row.misses.map(missSentence)[0] ?? readings} />
    </span>
  );
}

/** Every cell that is not playable, with its cause; or, if there is none, those that came nearest. */
export function WorstCells(): VNode {
  const report = useReport();
  const { ranking, rows, run } = report;
  const isFine = ({ standing, misses }: Row): boolean =>
    standing === 'playable' || (run.kind === 'load' && standing === 'unjudged' && misses.length === 0);
  const troubled = ranking.filter((row) => !isFine(rows[row]));
  const [worst, more] = useShortList(troubled.length > 0 ? troubled : ranking.slice(0, COUNT), COUNT);
  const figures = headlineFigures(report);
  return (
    <Panel title={troubled.length > 0 ? 'Worst cells' : 'Hardest cells'}>
      <ol class="entries">
        {worst.map((row) => (
          <li key={row}>
            <StandingBadge row={rows[row]} brief />
            <p>
              <CellLink row={row} />
              <Trouble row={rows[row]} figures={figures} />
            </p>
          </li>
        ))}
      </ol>
      {more}
    </Panel>
  );
}
