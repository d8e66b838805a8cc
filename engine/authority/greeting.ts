import { type Hello, OLDEST_PROTOCOL_VERSION, PROTOCOL_VERSION } from '../protocol/client-packet.ts';
import { type Peer, PlayerPeer } from './peer.ts';

export const OVER = 'the match is over';

/** Why a hello is refused, if it is. `firstEntry` is the oldest that the log still has. */
export function objectionTo(
  peer: Peer,
  { version, logCount }: Hello,
  isOver: boolean,
  firstEntry: number,
): string | undefined {
  const { standing } = peer;
  if (version < OLDEST_PROTOCOL_VERSION || version > PROTOCOL_VERSION) {
    return `the relay speaks protocol ${OLDEST_PROTOCOL_VERSION} to ${PROTOCOL_VERSION}, the client ${version}`;
  }
  const isPlayer = peer instanceof PlayerPeer;
  if (isOver && standing !== (isPlayer ? 'quit' : 'connected')) return OVER;
  if (standing === 'vacant') return 'nobody has been admitted to this seat';
  // One who quit may still fetch the end of the log, but not begin anew.
  if (standing === 'quit' && logCount === 0) return 'the player has left the match for good';
  // A client of protocol 1 needs the whole log, and takes all that it says of the seat to be about itself.
  const isFirstOfSeat = isPlayer && peer.address === peer.player;
  if (version > 1 || (isFirstOfSeat && logCount >= firstEntry)) return undefined;
  return 'watching, taking over a seat and joining a long match need a client of protocol 2: update it';
}
