import type { VNode } from 'preact';
import type { Desync } from '../../results/index.ts';
import { useShortList } from '../controls.tsx';
import { Panel, Table } from '../layout.tsx';

export function DesyncDiff({ desync: { player, step, fields }, seed }: { desync: Desync; seed?: number }): VNode {
  const [shown, more] = useShortList(fields, 10);
  const who = player === null ? 'The clients differ' : `Player ${player} differs from a replay of the relay's log`;
  const rows = shown.map(({ path, expected, actual }) =>
    [path, expected, actual].map((text, column) => <code key={column}>{text}</code>),
  );
  return (
    <Panel
      title="The desync"
      note={`${who} at step ${step} of the match${seed === undefined ? '' : ` with seed ${seed}`}.`}
    >
      {fields.length > 0 ? (
        <Table
          columns={['Field', 'In the replay', player === null ? 'On the client' : `On player ${player}`]}
          rows={rows}
        />
      ) : (
        <p class="empty">
          Only the hashes are known to differ. <code>zerolag synctest</code> finds state that is kept outside the game's
          declaration.
        </p>
      )}
      {more}
    </Panel>
  );
}
