import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { Overview } from '../overview/overview.ts';
import { Agreement } from './agreement.tsx';
import { Bar } from './bar.tsx';
import { CellView } from './cell/cell-view.tsx';
import { Changes } from './changes.tsx';
import { ReportContext } from './context.ts';
import { LoadCurves } from './load-curves.tsx';
import { Matrix } from './matrix/matrix.tsx';
import { Method } from './method.tsx';
import { Population } from './population.tsx';
import { Summary } from './summary/summary.tsx';

type Part = readonly [id: string, title: string, View: () => VNode];

function partsOf({ run, rows, baseline, agreement, populations }: Overview): Part[] {
  const hasCells = rows.length > 0;
  const parts: (Part | false)[] = [
    populations.length > 0 && ['population', 'Population', Population],
    hasCells && (run.kind === 'load' ? ['load', 'Load', LoadCurves] : ['matrix', 'Matrix', Matrix]),
    baseline !== null && ['changes', 'Baseline', Changes],
    hasCells && ['cell', 'Cell', CellView],
    agreement.length > 0 && ['agreement', 'Simulator', Agreement],
    ['method', 'Method', Method],
  ];
  return parts.filter((part) => part !== false);
}

export function Report({ overview }: { overview: Overview }): VNode {
  const [selected, select] = useState(overview.ranking[0] ?? 0);
  const open = (row: number): void => {
    select(row);
    document.getElementById('cell')?.focus({ preventScroll: true });
    document.getElementById('cell')?.scrollIntoView();
  };
  const parts = partsOf(overview);
  return (
    <ReportContext.Provider value={{ ...overview, selected, select, open }}>
      <Bar>
        <a href="#summary">Summary</a>
        {parts.map(([id, title]) => (
          <a key={id} href={`#${id}`}>
            {title}
          </a>
        ))}
      </Bar>
      <main>
        <section id="summary" aria-label="Summary">
          <Summary />
        </section>
        {parts.map(([id, title, View]) => (
          <section key={id} id={id} aria-label={title} tabIndex={-1}>
            <View />
          </section>
        ))}
      </main>
    </ReportContext.Provider>
  );
}
