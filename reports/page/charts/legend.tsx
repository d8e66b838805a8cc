import type { VNode } from 'preact';

const COLOURS = 6;
const DASHES = [undefined, '6 3', '2 3', '9 3 2 3'];

export function colourOf(series: number): string {
  return `var(--series-${series % COLOURS})`;
}

/** Lines differ in their dashes as well as their colour. */
export function strokeOf(series: number): { stroke: string; 'stroke-dasharray': string | undefined } {
  return { stroke: colourOf(series), 'stroke-dasharray': DASHES[series % DASHES.length] };
}

export function Legend({ labels, of }: { labels: readonly string[]; of: 'lines' | 'areas' }): VNode {
  return (
    <ul class="legend">
      {labels.map((label, series) => (
        <li key={series}>
          <svg width={of === 'lines' ? 22 : 10} height="10" aria-hidden="true">
            {of === 'lines' ? (
              <path class="line" d="M0 5h22" {...strokeOf(series)} />
            ) : (
              <rect width="10" height="10" rx="2" fill={colourOf(series)} />
            )}
          </svg>
          {label}
        </li>
      ))}
    </ul>
  );
}
