import type { VNode } from 'preact';
import { formatFigure, GAME_METRIC, METRICS } from '../results/metrics.ts';
import { useReport } from './context.ts';
import { Fold, useShortList } from './controls.tsx';
import { Facts, Heading, Panel, Sentence, Table } from './layout.tsx';

function List({ title, texts }: { title: string; texts: readonly string[] }): VNode | null {
  const [shown, more] = useShortList(texts, 8);
  if (texts.length === 0) return null;
  return (
    <>
      <h4>{title}</h4>
      <ul class="plain-list">
        {shown.map((text) => (
          <li key={text}>
            <Sentence text={text} />
          </li>
        ))}
      </ul>
      {more}
    </>
  );
}

export function Method(): VNode {
  const { run, command, networks, devices, caveats } = useReport();
  const { cpu, cores, platform, node, browser } = run.host;
  const modelled = caveats.filter(({ kind }) => kind === 'modelled').map(({ text }) => text);
  const definitions = [...METRICS, GAME_METRIC]
    .filter(({ kind }) => kind === run.kind)
    .map(({ name, definition }) => [<code key="name">{name}</code>, <Sentence key="definition" text={definition} />]);
  return (
    <>
      <Heading title="Method" />
      <div class="pair">
        <Panel title="Conditions">
          <List title="Links" texts={networks} />
          <List title="Devices" texts={devices} />
          <List title="Modelled or approximated" texts={modelled} />
        </Panel>
        <Panel title="This run">
          <Facts
            facts={[
              ['Command', <code key="command">{command}</code>],
              ['Host', `${cpu}, ${cores} cores, ${platform}`],
              ['Software', [`ZeroLag Lab ${run.version}`, `Node ${node}`, browser ?? []].flat().join(', ')],
              ['Took', `${formatFigure(run.timing.elapsed / 1000, 'count')} s`],
            ]}
          />
        </Panel>
      </div>
      <Fold title="What each metric means">
        <Table columns={['Metric', 'Definition']} words={2} rows={definitions} />
      </Fold>
    </>
  );
}
