import type { VNode } from 'preact';
import { shareText } from '../../overview/population.ts';
import type { Share } from '../../results/index.ts';

const percent = (share: number): string => `${100 * share}%`;

/** A share as a bar from 0 to 100%, with a whisker for its interval, above the same in figures. */
export function RangeBar({ share }: { share: Pick<Share, 'value' | 'low' | 'high'> | null }): VNode {
  return (
    <div class="range">
      {share && (
        <div aria-hidden="true">
          <i style={{ width: percent(share.value) }} />
          <b style={{ left: percent(share.low), width: percent(share.high - share.low) }} />
        </div>
      )}
      <span class={share ? undefined : 'absent'}>{shareText(share)}</span>
    </div>
  );
}
