import type { VNode } from 'preact';
import { lagAxes, type OutcomeCurve, outcomeCurves, subjectOf, winningText } from '../../overview/outcome-curves.ts';
import { playerOutcomeNames } from '../../overview/outcomes.ts';
import { figureIn, figureLabel } from '../../overview/row.ts';
import { LineChart } from '../charts/line-chart.tsx';
import { useReport } from '../context.ts';
import { Choice } from '../controls.tsx';
import { Heading, Panel } from '../layout.tsx';
import { HoldChoice, heldValues } from '../matrix/view.tsx';
import { OutcomeTable } from './outcome-table.tsx';

/** More cannot be told apart by colour. */
const MOST_LINES = 6;

function Curves({
  curves,
  axis,
  name,
  height,
}: {
  curves: readonly OutcomeCurve[];
  axis: number;
  name: string;
  height: number;
}): VNode {
  const { name: title, values: labels } = useReport().axes[axis];
  const lines = curves.slice(0, MOST_LINES).map(({ player, held, points }) => ({
    label: [`Player ${player}`, held].filter(Boolean).join(', '),
    points: points.map(({ at, value, interval }) => [at, value, interval] as const),
  }));
  return (
    <>
      <LineChart figure={name} lines={lines} along={{ title, labels }} height={height} />
      {curves.length > MOST_LINES && (
        <p class="note foot">{curves.length - MOST_LINES} more lines are left out. Hold an axis to see them.</p>
      )}
    </>
  );
}

function AlongAxis({ axis }: { axis: number }): VNode {
  const report = useReport();
  const held = heldValues(report);
  const rows = report.rows.filter(({ at }) =>
    at.every((position, each) => each === axis || position === (held[each] ?? position)),
  );
  const cells = { axes: report.axes, rows };
  const subject = subjectOf(cells, axis);
  const names = playerOutcomeNames(rows);
  // In a duel, the other player's wins only mirror the subject's.
  const wins = outcomeCurves(cells, axis, 'winRate').filter(({ player }) => player === (subject ?? player));
  const texts =
    subject === null ? [] : wins.slice(0, MOST_LINES).flatMap((curve) => winningText(cells, axis, curve) ?? []);
  return (
    <>
      {names.includes('winRate') && (
        <Panel
          title={`Win rate by ${report.axes[axis].name}`}
          note="A draw counts a half. The bars are intervals at 95%."
        >
          {texts.map((text) => (
            <p key={text} class="finding">
              {text}
            </p>
          ))}
          <Curves curves={wins} axis={axis} name="winRate" height={280} />
        </Panel>
      )}
      <div class="pair">
        {names
          .filter((name) => name !== 'winRate')
          .map((name) => (
            <Panel key={name} title={figureLabel(name)} note={<code>{name}</code>}>
              <Curves curves={outcomeCurves(cells, axis, name)} axis={axis} name={name} height={190} />
            </Panel>
          ))}
      </div>
    </>
  );
}

/** Win rate, and the game's own figures, against lag or any other axis. */
export function Outcomes(): VNode {
  const report = useReport();
  const { axes, choices, choose } = report;
  // One match says nothing of who wins.
  const varied = report.matches > report.rows.length ? lagAxes(report) : [];
  const axis = varied.find((each) => axes[each].name === choices.against) ?? varied.at(0);
  const hasWinner = report.rows.some((row) => figureIn(row, 'winRate') !== null);
  return (
    <>
      <Heading title={hasWinner ? 'Who wins, and how the game went' : 'How the game went'}>
        {varied.length > 1 && (
          <>
            <Choice
              label="Against"
              value={axis ?? 0}
              options={varied.map((each) => [each, axes[each].name])}
              onChange={(each) => choose({ against: axes[each].name })}
            />
            {varied.map(
              (each) =>
                each !== axis && <HoldChoice key={each} axis={each} label={`Only ${axes[each].name}`} free="all" />,
            )}
          </>
        )}
      </Heading>
      {axis !== undefined && <AlongAxis axis={axis} />}
      <OutcomeTable />
    </>
  );
}
