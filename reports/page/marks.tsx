import type { ComponentChildren, VNode } from 'preact';
import { figureIn, figureText, judgedText, type Row, spreadIn, spreadText, standingWord } from '../overview/row.ts';
import type { ChangeVerdict } from '../results/index.ts';
import type { Cause } from '../verdicts/causes.ts';
import type { Standing } from '../verdicts/cell-verdict.ts';
import { useReport } from './context.ts';

/** Each tone has a shape as well as a colour. */
export type Tone = 'good' | 'bad' | 'doubt' | 'plain';

export const STANDING_TONES: Readonly<Record<Standing, Tone>> = {
  playable: 'good',
  mixed: 'doubt',
  unplayable: 'bad',
  desync: 'bad',
  invalid: 'doubt',
  failed: 'doubt',
  unjudged: 'plain',
};

const CHANGE_TONES: Record<ChangeVerdict, Tone> = {
  better: 'good',
  same: 'plain',
  worse: 'bad',
  inconclusive: 'doubt',
};

const SHAPES: Record<Tone, string> = {
  good: 'M3 8.5l3.2 3.2L13 4.5',
  bad: 'M4 4l8 8M12 4l-8 8',
  doubt: 'M8 3v6M8 12.6v.4',
  plain: 'M4 8h8',
};

export function Icon({ tone }: { tone: Tone }): VNode {
  return (
    <svg class="icon" viewBox="0 0 16 16" aria-hidden="true">
      <path d={SHAPES[tone]} />
    </svg>
  );
}

export function Badge({ tone, children }: { tone: Tone; children: ComponentChildren }): VNode {
  return (
    <span class={`badge ${tone}`}>
      <Icon tone={tone} />
      {children}
    </span>
  );
}

/** `brief` leaves out who was judged, for a place that says so beside it. */
export function StandingBadge({ row, brief }: { row: Row; brief?: boolean }): VNode {
  const word = standingWord(row, useReport().run.kind);
  return <Badge tone={STANDING_TONES[row.standing]}>{brief ? word : `${word} ${judgedText(row)}`.trim()}</Badge>;
}

export function CauseText({ cause: { what, why, remedy } }: { cause: Cause }): VNode {
  return (
    <span class="cause">
      {what} <strong>{why}</strong> {remedy}
    </span>
  );
}

export function ChangeBadge({ verdict }: { verdict: ChangeVerdict }): VNode {
  return <Badge tone={CHANGE_TONES[verdict]}>{verdict}</Badge>;
}

/** A figure with its unit. What was not measured says so, and never looks like a number. */
export function Value({ name, value }: { name: string; value: number | null | undefined }): VNode {
  return (
    <span data-figure={name} class={typeof value === 'number' ? undefined : 'absent'}>
      {figureText(name, value)}
    </span>
  );
}

/** A cell's figure, or where its players lie far apart, the range from one to another. */
export function CellValue({ row, name }: { row: Row; name: string }): VNode {
  if (!spreadIn(row, name)) return <Value name={name} value={figureIn(row, name)} />;
  return (
    <span data-figure={name} title="From one player to another">
      {spreadText(row, name)}
    </span>
  );
}

/** A cell by its values on the axes: `80ms · old-phone`. */
export function CellLink({ row }: { row: number }): VNode {
  const { axes, rows, open } = useReport();
  const { at, label, fullLabel } = rows[row];
  const values = axes.map(({ name, values }, axis) => {
    const value = values[at[axis]];
    return /^\d/.test(value) && name !== 'network'
      ? `${name.replace(/^(network|engine|gameOptions)\./, '')} ${value}`
      : value;
  });
  return (
    <button type="button" class="link" title={fullLabel} onClick={() => open(row)}>
      {values.join(' · ') || label}
    </button>
  );
}
