import type { VNode } from 'preact';
import type { CaveatKind } from '../../overview/caveats.ts';
import { cellsOf } from '../../overview/wording.ts';
import { useReport } from '../context.ts';
import { useShortList } from '../controls.tsx';
import { Panel, Sentence } from '../layout.tsx';
import { Badge, CellLink, type Tone } from '../marks.tsx';

const TONES: Record<CaveatKind, Tone> = {
  desync: 'bad',
  failed: 'doubt',
  invalid: 'doubt',
  missing: 'doubt',
  unpaired: 'doubt',
  warning: 'doubt',
  modelled: 'plain',
};

export function Caveats(): VNode {
  const { caveats, rows } = useReport();
  const [shown, more] = useShortList(caveats, 4);
  const allValid = rows.length > 0 && rows.every(({ status }) => status === 'ok');
  return (
    <Panel title="Invalid or only modelled" note={allValid && 'No cell is invalid.'}>
      <ul class="entries caveats">
        {shown.map(({ kind, text, count, row }) => (
          <li key={text}>
            <Badge tone={TONES[kind]}>{kind}</Badge>
            <p>
              <Sentence text={text} />
              {count > 0 && count < rows.length && (
                <span class="note">
                  {count > 1 && `In ${cellsOf(count, rows.length)}${row === null ? '.' : ', such as '}`}
                  {row !== null && <CellLink row={row} />}
                </span>
              )}
            </p>
          </li>
        ))}
      </ul>
      {more}
    </Panel>
  );
}
