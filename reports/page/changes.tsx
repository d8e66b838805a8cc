import { scaleLinear } from 'd3-scale';
import type { ComponentChildren, VNode } from 'preact';
import type { BaselineSummary } from '../overview/changes.ts';
import { figureLabel } from '../overview/row.ts';
import { effectText, intervalText } from '../overview/wording.ts';
import type { Change } from '../results/index.ts';
import { formatFigure } from '../results/metrics.ts';
import { useReport } from './context.ts';
import { useShortList } from './controls.tsx';
import { Heading, Panel, Table } from './layout.tsx';
import { CellLink, ChangeBadge, Value } from './marks.tsx';

/** The difference and its interval, against the band of differences that count as none. */
function Interval({ change: { difference, interval, margin } }: { change: Change }): VNode | null {
  if (difference === null) return null;
  const [low, high] = interval ?? [difference, difference];
  const reach = Math.max(2 * margin, -low, high);
  const x = scaleLinear([-reach, reach], [4, 92]);
  return (
    <svg class="interval" width="96" height="14" aria-hidden="true">
      <rect x={x(-margin)} width={x(margin) - x(-margin)} height="14" />
      <path class="rule" d="M48 0v14" />
      <path class="line" d={`M${x(low)} 7H${x(high)}`} />
      <circle cx={x(difference)} cy="7" r="3" />
    </svg>
  );
}

export const CHANGE_COLUMNS = ['Metric', 'Verdict', 'Baseline', 'Now', 'Change', 'Interval'];

export function changeFields(change: Change): ComponentChildren[] {
  return [
    figureLabel(change.metric),
    <ChangeBadge key="verdict" verdict={change.verdict} />,
    <Value key="baseline" name={change.metric} value={change.baseline} />,
    <Value key="now" name={change.metric} value={change.current} />,
    effectText(change),
    <>
      {intervalText(change)} <Interval change={change} />
    </>,
  ];
}

export function Changes(): VNode {
  const { name, summary, changes, leftOut, tolerance, confidence } = useReport().baseline as BaselineSummary;
  const [shown, more] = useShortList(changes, 10);
  const note =
    `Means over matches. Intervals hold together with ${formatFigure(confidence, 'share')} confidence. ` +
    `The grey band is the tolerance: ${formatFigure(tolerance, 'share')} of the baseline, or the metric's floor.`;
  const rows = shown.map((change) => {
    const [metric, ...fields] = changeFields(change);
    return [
      <>
        {metric}
        <br />
        <CellLink row={change.row} />
      </>,
      ...fields,
    ];
  });
  return (
    <>
      <Heading title="Against the baseline" note={`${summary} The baseline is ${name}.`} />
      {changes.length > 0 && (
        <Panel title="What changed, worst first" note={note}>
          <Table columns={['Metric and cell', ...CHANGE_COLUMNS.slice(1)]} words={2} rows={rows} />
          {more || (leftOut > 0 && <p class="note foot">The CSV has {leftOut} lesser changes more.</p>)}
        </Panel>
      )}
    </>
  );
}
