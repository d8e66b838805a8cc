import type { VNode } from 'preact';
import type { Overview } from '../overview/overview.ts';
import { useAddress } from './address.ts';
import { Agreement } from './agreement.tsx';
import { Bar } from './bar.tsx';
import { CellView } from './cell/cell-view.tsx';
import { Changes } from './changes.tsx';
import { ReportContext } from './context.ts';
import { LoadCurves } from './load-curves.tsx';
import { Matrix } from './matrix/matrix.tsx';
import { Method } from './method.tsx';
import { Outcomes } from './outcomes/outcomes.tsx';
import { Population } from './population.tsx';
import { Summary } from './summary/summary.tsx';

type Part = readonly [id: string, title: string, View: () => VNode];

function partsOf({ run, rows, baseline, agreement, populations }: Overview): Part[] {
  const hasCells = rows.length > 0;
  const parts: (Part | false)[] = [
    populations.length > 0 && ['population', 'Population', Population],
    hasCells && (run.kind === 'load' ? ['load', 'Load', LoadCurves] : ['matrix', 'Matrix', Matrix]),
    rows.some(({ outcomes }) => outcomes) && ['outcomes', 'Outcomes', Outcomes],
    baseline !== null && ['changes', 'Baseline', Changes],
    hasCells && ['cell', 'Cell', CellView],
    agreement.length > 0 && ['agreement', 'Simulator', Agreement],
    ['method', 'Method', Method],
  ];
  return parts.filter((part) => part !== false);
}

export function Report({ overview }: { overview: Overview }): VNode {
  const address = useAddress();
  const { rows, ranking } = overview;
  const chosen = rows.findIndex(({ id }) => id === address.choices.cell);
  const selected = chosen < 0 ? (ranking[0] ?? 0) : chosen;
  const select = (row: number): void => address.choose({ cell: rows[row].id });
  const open = (row: number): void => address.choose({ cell: rows[row].id }, 'cell');
  const parts = partsOf(overview);
  return (
    <ReportContext.Provider value={{ ...overview, ...address, selected, select, open }}>
      <Bar>
        <a href={address.linkTo('summary')}>Summary</a>
        {parts.map(([id, title]) => (
          <a key={id} href={address.linkTo(id)}>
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
