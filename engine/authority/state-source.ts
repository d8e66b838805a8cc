import { MAX_STATE_BYTES, PIECE_BYTES, type Pieces } from '../protocol/handover.ts';
import { cutIntoPieces } from '../protocol/transfer.ts';
import { type MatchSettings, stepLength } from '../settings.ts';
import type { ArchivedState, Source } from './archive.ts';
import { Collection } from './collection.ts';
import type { HashReferee } from './hash-referee.ts';
import type { Peer, PlayerPeer } from './peer.ts';
import type { Reference } from './reference.ts';
import type { Roster } from './roster.ts';

/** A player whose hashes are this many ms late is neither asked nor waited for. */
const LAGGING = 1500;
/** In ms: after a state and for each kB of it, so that asking again and again cannot wear out its source; and after a failure. */
const REST = { taken: 250, perKilobyte: 10, failed: 1000 } as const;

type Shunned = ReadonlySet<Source> | undefined;
export type Taken = Omit<ArchivedState, 'logCount'>;

/** Gets new sealed states: from the relay's simulation if there is one, and else from one player after another. */
export class StateSource {
  private collection: Collection | undefined;
  private readonly tried = new Set<PlayerPeer>();
  private restsUntil = Number.NEGATIVE_INFINITY;
  private hasFailed = false;
  private calledStep = 0;
  private lastDonor: PlayerPeer | undefined;

  constructor(
    private readonly settings: MatchSettings,
    private readonly roster: Roster,
    private readonly referee: HashReferee,
    private readonly reference: Reference | undefined,
  ) {}

  /**
   * Call it while a state is wanted: by a client, which shuns some sources, or else by the archive, for which the donors
   * take turns. `none` says that none can be had for now.
   */
  pursue(shunned: Shunned, sealed: number, now: number): Taken | 'none' | undefined {
    if (now < this.restsUntil) return this.hasFailed ? 'none' : undefined;
    const result = this.reference ? this.fromRelay(this.reference, shunned) : this.fromDonors(shunned, sealed, now);
    if (!result) return undefined;
    this.stop();
    this.hasFailed = result === 'none';
    const kilobytes = result === 'none' ? 0 : (result.pieces.length * PIECE_BYTES) / 1000;
    this.restsUntil = now + (this.hasFailed ? REST.failed : REST.taken + REST.perKilobyte * kilobytes);
    return result;
  }

  stop(): void {
    this.collection?.close();
    this.collection = undefined;
    if (this.tried.size > 0) this.tried.clear();
  }

  handlePieces(peer: Peer, pieces: Pieces, now: number): void {
    if (peer === this.collection?.donor && (pieces.count - 1) * PIECE_BYTES < MAX_STATE_BYTES)
      this.collection.handlePieces(pieces, now);
  }

  private fromRelay(reference: Reference, shunned: Shunned): Taken | 'none' {
    const packed = shunned?.has('relay') ? undefined : reference.pack();
    if (!packed) return 'none';
    return { step: packed.step, hash: packed.hash, pieces: cutIntoPieces(packed.state), source: 'relay' };
  }

  private fromDonors(shunned: Shunned, sealed: number, now: number): Taken | 'none' | undefined {
    const { collection } = this;
    if (collection) {
      const outcome = collection.outcome(this.referee, now);
      if (outcome !== 'failed')
        return outcome && { ...outcome, step: collection.step, source: collection.donor.address };
      collection.close();
      collection.donor.letDowns++;
    }
    this.collection = this.ask(shunned, sealed, now);
    return this.collection ? undefined : 'none';
  }

  private ask(shunned: Shunned, sealed: number, now: number): Collection | undefined {
    const { hashEvery, endStep } = this.settings;
    const length = stepLength(this.settings);
    const step = (Math.floor(Math.max(sealed, this.calledStep) / hashEvery) + 1) * hashEvery;
    const voters = this.roster.players.filter(
      ({ standing, hashedStep, downlink }) =>
        standing === 'playing' && !downlink.needsState && (sealed - hashedStep - hashEvery) * length < LAGGING,
    );
    const hadTurn = (peer: PlayerPeer): number => Number(!shunned && peer === this.lastDonor);
    const [donor] = voters
      .filter((peer) => peer.version > 1 && peer.astrayStep === undefined)
      .filter((peer) => !this.tried.has(peer) && !shunned?.has(peer.address))
      .sort(
        (a, b) =>
          hadTurn(a) - hadTurn(b) ||
          a.letDowns - b.letDowns ||
          a.downlink.budget.resendDelay - b.downlink.budget.resendDelay,
      );
    if (!donor || (endStep !== null && step >= endStep)) return undefined;
    this.tried.add(donor);
    this.calledStep = step;
    this.lastDonor = donor;
    return new Collection(step, donor, voters, now + (step - sealed) * length);
  }
}
