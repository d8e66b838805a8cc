import type { VNode } from 'preact';
import { GUEST_COLUMNS, guestLines } from '../../overview/guests.ts';
import type { PlayerResult } from '../../results/index.ts';
import { formatFigure } from '../../results/metrics.ts';
import { Facts, Panel, Table } from '../layout.tsx';

const ms = (time: number): string => formatFigure(time, 'ms');

export function Guests({ players }: { players: readonly PlayerResult[] }): VNode | null {
  const facts = players.flatMap(({ guest }, player): [string, string][] =>
    guest
      ? [
          [`Player ${player}'s browser`, guest.userAgent],
          ['Its own network', `A round trip of ${ms(guest.roundTrip)}, on top of its link's`],
          ['Its clock', `Ticks in ${ms(guest.timerGrain)}, and is known within ${ms(guest.clockError)}`],
        ]
      : [],
  );
  if (facts.length === 0) return null;
  return (
    <Panel
      title="A real device beside its emulation"
      note="The emulation is the same match again, with Chromium on this host in the guest's seat, throttled to the guest's score."
    >
      <Table columns={GUEST_COLUMNS} rows={guestLines(players)} />
      <Facts facts={facts} />
    </Panel>
  );
}
