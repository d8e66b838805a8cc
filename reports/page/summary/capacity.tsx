import { greatest, groups } from 'd3-array';
import type { VNode } from 'preact';
import { figureIn } from '../../overview/row.ts';
import { useReport } from '../context.ts';
import { Panel, Table } from '../layout.tsx';
import { Value } from '../marks.tsx';

const FIGURES = [
  'load.matches',
  'relay.cpu',
  'forwardLatency.p99',
  'relay.matchesPerCore',
  'relay.leastMatchesPerCore',
];

/** For each of the relay's modes, the largest stage that was valid and broke no threshold. */
export function Capacity(): VNode {
  const { axes, rows } = useReport();
  const axis = axes.findIndex(({ name }) => name === 'relay.simulate');
  const modes = groups(rows, ({ at }) => axes[axis]?.values[at[axis]] ?? 'as set').map(([mode, stages]) => {
    const held = stages.filter(({ status, standing }) => status === 'ok' && standing !== 'unplayable');
    const largest = greatest(held, (row) => figureIn(row, 'load.matches') ?? 0);
    return [
      mode,
      ...FIGURES.map((name) => <Value key={name} name={name} value={largest && figureIn(largest, name)} />),
    ];
  });
  return (
    <Panel
      title="Capacity"
      note="At the largest stage that was valid and broke no threshold. Matches per core is fitted to the CPU use of a ramp, and is missing if the load was too small to tell."
    >
      <Table columns={['Simulates', 'Matches', 'CPU', 'Latency, p99', 'Per core', 'At least']} rows={modes} />
    </Panel>
  );
}
