import type { VNode } from 'preact';
import { useMemo } from 'preact/hooks';
import type { CloseUp } from '../../html/close-up.ts';
import { isNotable } from '../../overview/changes.ts';
import { headlineFigures } from '../../overview/headline-figures.ts';
import { gameFigureNames } from '../../overview/outcomes.ts';
import { figureIn, figureLabel, isTrusted, type Row, spreadIn } from '../../overview/row.ts';
import { FIGURES } from '../../results/metrics.ts';
import { missSentence } from '../../verdicts/causes.ts';
import { hasAttachment, openAttachment } from '../attachments.ts';
import { CHANGE_COLUMNS, changeFields } from '../changes.tsx';
import { useReport } from '../context.ts';
import { Choice, Fold } from '../controls.tsx';
import { Heading, Sentence, Table } from '../layout.tsx';
import { CauseText, CellValue, ChangeBadge, StandingBadge, Value } from '../marks.tsx';
import { ReplayPanel } from '../replay/replay-panel.tsx';
import { useLoaded } from '../use-loaded.ts';
import { Conditions } from './conditions.tsx';
import { useCursor } from './cursor.ts';
import { DesyncDiff } from './desync-diff.tsx';
import { Guests } from './guests.tsx';
import { CpuByPhase, Ledger } from './shares.tsx';
import { Tails } from './tails.tsx';
import { Timeline } from './timeline.tsx';

/** `game` is the number of the attachment with the game's code; null if the report has no replay of the cell. */
type Attached = CloseUp & { readonly game: number | null };

const MOST_MISSES = 6;

/** One list for each axis. Where that cell did not run, the nearest one that did is shown. */
function CellChoices(): VNode {
  const { axes, rows, selected, select } = useReport();
  const { at } = rows[selected];
  const move = (axis: number, position: number): void => {
    const likeness = rows.map((row) => (row.at[axis] === position ? row.at.filter((p, a) => p === at[a]).length : -1));
    select(likeness.indexOf(Math.max(...new Set(likeness))));
  };
  return (
    <>
      {axes.map(({ name, values }, axis) => (
        <Choice
          key={name}
          label={name}
          value={at[axis]}
          options={[...values.entries()]}
          onChange={(position) => move(axis, position)}
        />
      ))}
    </>
  );
}

function Standing({ row, warnings }: { row: Row; warnings: readonly string[] }): VNode {
  const report = useReport();
  const told = new Set(row.causes.map(({ what }) => what));
  const others = row.misses.map(missSentence).filter((text) => !told.has(text));
  const remarks = [...row.reasons, ...others.slice(0, MOST_MISSES), ...warnings];
  return (
    <div class={`panel standing-card ${row.status}`}>
      <p class="cell-name">
        <StandingBadge row={row} />
        {row.change && <ChangeBadge verdict={row.change} />}
        <strong>{row.label}</strong>
      </p>
      {row.fullLabel !== row.label && <p class="note">{row.fullLabel}</p>}
      <ul class="plain-list">
        {!isTrusted(row) && (
          <li>
            <strong>These figures are not those of the conditions asked for.</strong>
          </li>
        )}
        {row.causes.map((cause) => (
          <li key={cause.what}>
            <CauseText cause={cause} />
          </li>
        ))}
        {remarks.map((text) => (
          <li key={text}>
            <Sentence text={text} />
          </li>
        ))}
      </ul>
      <dl class="key-figures">
        {headlineFigures(report).map((name) => (
          <div key={name}>
            <dt>{figureLabel(name)}</dt>
            <dd class={isTrusted(row) ? undefined : 'untrusted'}>
              <CellValue row={row} name={name} />
              {spreadIn(row, name) && <p class="note">from one player to another</p>}
            </dd>
          </div>
        ))}
      </dl>
      <p class="reproduce">
        <span class="note">Run it again</span> <code>{row.reproduce}</code>
      </p>
    </div>
  );
}

function EveryFigure({ row, players }: { row: Row; players: CloseUp['players'] }): VNode {
  const { kind } = useReport().run;
  const listed = [...FIGURES.values()].filter((figure) => figure.kind === kind || figureIn(row, figure.name) !== null);
  const rows = [...listed.map(({ name }) => name), ...gameFigureNames([row])].map((name) => [
    <code key="name">{name}</code>,
    ...[figureIn(row, name), ...players.map(({ metrics }) => metrics[name])].map((value, column) => (
      <Value key={column} name={name} value={value} />
    )),
  ]);
  return <Table columns={['Metric', 'Cell', ...players.map((_, player) => `Player ${player}`)]} rows={rows} />;
}

/** A component of its own, so that a moving cursor redraws nothing else. */
function WorstMatch({ row, closeUp }: { row: number; closeUp: Attached }): VNode {
  const cursor = useCursor(closeUp);
  return (
    <>
      {closeUp.seeds.length > 0 && <ReplayPanel row={row} game={closeUp.game} closeUp={closeUp} cursor={cursor} />}
      {closeUp.timelines.some(({ delayUp }) => delayUp.length > 0) && <Timeline closeUp={closeUp} cursor={cursor} />}
    </>
  );
}

function Details({ row, closeUp }: { row: number; closeUp: Attached }): VNode {
  const { desync, players, tails, changes } = closeUp;
  const notable = useMemo(() => changes.filter(isNotable).length, [changes]);
  return (
    <>
      {desync && <DesyncDiff desync={desync} seed={closeUp.seeds[desync.match]} />}
      <Guests players={players} />
      <WorstMatch row={row} closeUp={closeUp} />
      {tails.length > 0 && <Tails tails={tails} />}
      {players.length > 0 && (
        <>
          <div class="pair">
            <Ledger players={players} />
            <CpuByPhase players={players} />
          </div>
          <Conditions closeUp={closeUp} />
        </>
      )}
      {changes.length > 0 && (
        <Fold title={`Against the baseline: ${notable} of ${changes.length} figures stand out`}>
          <Table columns={CHANGE_COLUMNS} words={2} rows={changes.map(changeFields)} />
        </Fold>
      )}
    </>
  );
}

export function CellView(): VNode {
  const { rows, selected } = useReport();
  const row = rows[selected];
  const id = `close-up-${selected}` as const;
  const loaded = useLoaded(
    selected,
    async (): Promise<Attached | null> => (hasAttachment(id) ? openAttachment(id).json() : null),
  );
  const closeUp = loaded instanceof Error ? null : loaded;
  return (
    <div class="stack" style={{ minHeight: closeUp === undefined ? '100vh' : undefined }}>
      <Heading title="Inside one cell" note={rows.length > 1 && 'It opens at the worst.'}>
        <CellChoices />
      </Heading>
      <Standing row={row} warnings={closeUp?.warnings ?? []} />
      {closeUp && <Details key={selected} row={selected} closeUp={closeUp} />}
      {closeUp === null && (
        <p class="empty">
          To stay small, the report keeps timelines, tails and replays for the worst cells only. The command above gives
          this cell a report of its own.
        </p>
      )}
      <Fold title="Every figure of this cell">
        <EveryFigure row={row} players={closeUp?.players ?? []} />
      </Fold>
    </div>
  );
}
