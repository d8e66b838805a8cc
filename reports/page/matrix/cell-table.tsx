import type { VNode } from 'preact';
import { headlineFigures } from '../../overview/headline-figures.ts';
import { figureLabel, isTrusted } from '../../overview/row.ts';
import { useReport } from '../context.ts';
import { useShortList } from '../controls.tsx';
import { Panel, Table } from '../layout.tsx';
import { CellLink, CellValue, ChangeBadge, StandingBadge } from '../marks.tsx';

export function CellTable({ order, title }: { order: readonly number[]; title: string }): VNode {
  const report = useReport();
  const [shown, more] = useShortList(order, 8);
  const figures = headlineFigures(report);
  const words = ['Cell', 'Standing', ...(report.baseline ? ['Baseline'] : [])];
  const rows = shown.map((index) => {
    const row = report.rows[index];
    return [
      <CellLink key="cell" row={index} />,
      <StandingBadge key="standing" row={row} />,
      ...(report.baseline ? [row.change ? <ChangeBadge key="change" verdict={row.change} /> : 'unpaired'] : []),
      ...figures.map((name) => (
        <span key={name} class={isTrusted(row) ? undefined : 'untrusted'}>
          <CellValue row={row} name={name} />
        </span>
      )),
    ];
  });
  return (
    <Panel title={title}>
      <Table columns={[...words, ...figures.map(figureLabel)]} words={words.length} rows={rows} />
      {more}
    </Panel>
  );
}
