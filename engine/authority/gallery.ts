import type { Seal } from '../protocol/relay-packet.ts';
import type { Bulletin, Peer } from './peer.ts';
import type { Roster } from './roster.ts';

/** Of the seals that wait out the delay, one is kept for each so many ms. */
const SEAL_SPACING = 40;
/** A token that is not used within this many ms gives its place up. */
const TIME_TO_COME = 60_000;

/** Serves the spectators. They get the match as the players had it `delay` ms earlier, and never hold it up. */
export class Gallery {
  /** The match's last state, once the players have left. */
  lastStep: number | undefined;
  /** The first is the one that spectators have now. */
  private readonly seals: { readonly at: number; readonly seal: Seal }[] = [
    { at: Number.NEGATIVE_INFINITY, seal: { step: 0, logCount: 0 } },
  ];

  constructor(
    private readonly roster: Roster,
    private readonly delay: number,
  ) {}

  /** The latest state that spectators may have, when the players may have `sealed`. */
  visibleStep(sealed: number): number {
    return this.delay === 0 ? sealed : this.seals[0].seal.step;
  }

  /** Sends one spectator what cannot wait for a step. */
  flush(peer: Peer, live: Bulletin, now: number): void {
    const bulletin = this.delayed(live);
    peer.downlink.limit = bulletin.seal.logCount;
    peer.flush(bulletin, now);
    peer.sendPieces(bulletin, now);
  }

  noteSeal(seal: Seal, now: number): void {
    const { seals, delay } = this;
    if (delay > 0 && now - seals[seals.length - 1].at >= SEAL_SPACING) seals.push({ at: now, seal });
    while (seals.length > 1 && seals[1].at <= now - delay) seals.shift();
  }

  tick(live: Bulletin, now: number): void {
    const { roster } = this;
    if (roster.spectators.size === 0) return;
    const bulletin = this.delayed(live);
    for (const peer of roster.spectators) {
      peer.downlink.limit = bulletin.seal.logCount;
      if (!peer.isServed) {
        if (this.lastStep !== undefined || now - peer.heardAt > TIME_TO_COME)
          roster.dismiss(peer, 'the token has expired, or its match is over');
      } else if (peer.isSilent(now)) roster.dismiss(peer, 'the spectator was silent, or took nothing in, for too long');
      else peer.tick(bulletin, now);
    }
  }

  private delayed(live: Bulletin): Bulletin {
    const seal = this.delay === 0 ? live.seal : this.seals[0].seal;
    const { lastStep } = this;
    return { ...live, seal, lastStep: lastStep !== undefined && seal.step >= lastStep ? lastStep : undefined };
  }
}
