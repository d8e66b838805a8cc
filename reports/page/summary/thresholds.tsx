import type { VNode } from 'preact';
import { thresholdScope } from '../../overview/wording.ts';
import { useReport } from '../context.ts';
import { Panel, Table } from '../layout.tsx';
import { Badge } from '../marks.tsx';

const OUTCOMES = { passed: ['good', 'holds'], failed: ['bad', 'broken'], noData: ['doubt', 'no data'] } as const;

export function Thresholds(): VNode {
  const rows = useReport().run.thresholds.map((threshold) => {
    const { expect, where, outcome, matched, misses } = threshold;
    const [tone, word] = OUTCOMES[outcome];
    return [
      <>
        <code>{expect}</code>{' '}
        {Object.keys(where).length > 0 && <span class="note">at {thresholdScope(threshold)}</span>}
      </>,
      <Badge key="outcome" tone={tone}>
        {word}
      </Badge>,
      `${matched - misses.length} of ${matched}`,
    ];
  });
  return (
    <Panel title="Thresholds">
      <Table columns={['Expected', 'Outcome', 'Cells that pass']} words={2} rows={rows} />
    </Panel>
  );
}
