// Apart from the schemas, so that the report's page can use these without carrying the library that checks them.
import type { Cell } from './cell.ts';

/** `network.rtt=80ms, device=old-phone`, or the id of a cell without a matrix. */
export function cellLabel(cell: Pick<Cell, 'id' | 'params'>): string {
  const axes = Object.entries(cell.params).map(
    ([axis, value]) => `${axis}=${typeof value === 'string' ? value : JSON.stringify(value)}`,
  );
  return axes.join(', ') || cell.id;
}

/**
 * Where an entry of `players` sits in one repeat. Figures are filed by entry. The game, replays, desyncs and the worst
 * moment know only seats.
 */
export function seatOf(
  entry: number,
  repeat: number,
  { players, rotateSeats }: { readonly players: readonly unknown[]; readonly rotateSeats?: boolean | undefined },
): number {
  return rotateSeats ? (entry + repeat) % players.length : entry;
}

/** `Player 1` or `Spectator 0`, in a list that has the spectators after the players. */
export function attendantName(index: number, { players }: { readonly players: readonly unknown[] }): string {
  return index < players.length ? `Player ${index}` : `Spectator ${index - players.length}`;
}
