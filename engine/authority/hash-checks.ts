import type { StepHash } from '../protocol/client-packet.ts';
import type { AuthorityEvent } from './events.ts';
import type { HashReferee } from './hash-referee.ts';
import type { PlayerPeer } from './peer.ts';

/** Acts on what the referee finds: it tells the host and the players, and marks who is to be set right. */
export class HashChecks {
  /** The first step at which two hashes differed. */
  desyncStep: number | undefined;

  constructor(
    private readonly referee: HashReferee,
    private readonly peers: readonly PlayerPeer[],
    private readonly recovers: boolean,
    private readonly onEvent: (event: AuthorityEvent) => void,
  ) {}

  handleHash(peer: PlayerPeer, reported: StepHash, now: number): void {
    const { step } = reported;
    peer.hashedStep = Math.max(peer.hashedStep, step);
    if (peer.call?.step === step && !peer.call.receiver) peer.call = undefined;
    const check = this.referee.report(peer.player, reported);
    if (!check) return;
    this.onEvent({ kind: 'hashChecked', at: now, step, player: peer.player, ...check });
    if (check.equal) {
      peer.agreedStep = step;
      if (check.against !== null) this.peers[check.against].agreedStep = step;
    } else if (this.desyncStep === undefined) {
      this.desyncStep = step;
      const atFault = check.against === null ? peer.player : null;
      this.onEvent({ kind: 'desync', at: now, step, atFault });
    }
    if (this.recovers && this.desyncStep !== undefined) this.markAstray(step);
  }

  /** Marks the players whose hash of this step is outvoted, and clears those who agree again. */
  private markAstray(step: number): void {
    const playing = this.peers.filter(({ standing }) => standing === 'playing');
    const agreed = this.referee.agreedHash(step, playing.length);
    if (agreed === undefined) return;
    for (const peer of playing) {
      const own = this.referee.hashOf(step, peer.player);
      if (own !== undefined && step > (peer.astrayStep ?? 0)) peer.astrayStep = own === agreed ? undefined : step;
    }
  }
}
