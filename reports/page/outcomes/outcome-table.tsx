import type { VNode } from 'preact';
import { useMemo } from 'preact/hooks';
import { outcomeTable } from '../../overview/outcomes.ts';
import { useReport } from '../context.ts';
import { useShortList } from '../controls.tsx';
import { Panel, Table } from '../layout.tsx';
import { CellLink } from '../marks.tsx';

export function OutcomeTable(): VNode | null {
  const { rows } = useReport();
  const { columns, lines } = useMemo(
    () => outcomeTable(rows.map(({ status, outcomes }, index) => ({ status, outcomes, index }))),
    [rows],
  );
  const [shown, more] = useShortList(lines, 12);
  if (lines.length === 0) return null;
  return (
    <Panel title="Every outcome" note="The game's own figures for each player, with their intervals at 95%.">
      <Table
        columns={['Cell', ...columns]}
        words={2}
        rows={shown.map(({ row, fields }) => [<CellLink key="cell" row={row.index} />, ...fields])}
      />
      {more}
    </Panel>
  );
}
