import { SEQUENCE_WINDOW } from '../protocol/client-packet.ts';
import { PIECE_BYTES } from '../protocol/handover.ts';
import { stepLength } from '../settings.ts';
import type { PeerContext } from './peer.ts';
import type { Roster } from './roster.ts';

/** Where a state came from: a donor's address, the relay's own simulation, or the game's `setup`. */
export type Source = number | 'relay' | 'setup';

export interface ArchivedState {
  readonly step: number;
  readonly hash: number;
  /** The log from this entry on has all commands of this step and the later ones. */
  readonly logCount: number;
  readonly pieces: readonly Uint8Array[];
  readonly source: Source;
}

/** A state is taken to shorten the log once both have passed: so many entries, and so many ms. */
export interface Upkeep {
  readonly entries: number;
  readonly period: number;
}

const UPKEEP: Upkeep = { entries: 4096, period: 60_000 };
/** A match that ends within this many periods is not worth a donor's bytes. */
const PERIODS_WORTH_IT = 10;
/** The log grows to this many times `entries` for a client that lags, or for want of a second donor. */
const MOST_GROWTH = 16;
/** A large state is worth taking only for a log that is as long, at about this many bytes an entry. */
const ENTRY_BYTES = 8;
/** So many states are kept to span the spectators' delay. */
const STATES_PER_DELAY = 4;

/**
 * The states that a client can go on from. The log before the oldest is forgotten. The relay cannot check a donor's
 * bytes, so it keeps the latest of two donors: one who lies then does no harm.
 */
export class Archive {
  /** By rising step. */
  states: readonly ArchivedState[] = [{ step: 0, hash: 0, logCount: 0, pieces: [], source: 'setup' }];
  /** When one was last taken, or could not be. */
  private triedAtStep = 0;

  constructor(
    private readonly context: PeerContext,
    private readonly roster: Roster,
    private readonly spectatorDelay: number,
    private readonly upkeep: Upkeep = UPKEEP,
  ) {}

  /** Whether the log has grown enough to be worth a new state. */
  wantsState(sealed: number): boolean {
    const { log, settings } = this.context;
    const { entries, period } = this.upkeep;
    if ((sealed - this.triedAtStep) * stepLength(settings) < period || this.needsWholeLog) return false;
    // A spectator who is held back cannot be given a new state, and has to start from one of these.
    if (this.spectatorDelay > 0) return true;
    const newest = this.states[this.states.length - 1];
    const timeLeft = ((settings.endStep ?? Number.POSITIVE_INFINITY) - sealed) * stepLength(settings);
    const least = Math.max(entries, (newest.pieces.length * PIECE_BYTES) / ENTRY_BYTES);
    return log.count - newest.logCount >= least && timeLeft > PERIODS_WORTH_IT * period;
  }

  noteFailure(sealed: number): void {
    this.triedAtStep = sealed;
  }

  /** `visibleStep` is the latest that spectators may have. */
  add(state: Omit<ArchivedState, 'logCount'>, visibleStep: number): void {
    const { log, settings } = this.context;
    const spacing = this.spectatorDelay / STATES_PER_DELAY / stepLength(settings);
    const all = [...this.states, { ...state, logCount: log.firstFor(state.step) }];
    const visible = all.filter(({ step }) => step <= visibleStep);
    const [latest, second] = latestOfTwo(visible);
    this.states = all.filter((kept, index) => {
      if (kept.source === 'setup' || kept === latest || kept === second || index === all.length - 1) return true;
      return kept.step > visibleStep && kept.step - all[index - 1].step >= spacing;
    });
    this.triedAtStep = state.step;
  }

  forgetLog(visibleStep: number): void {
    const { log } = this.context;
    const { entries } = this.upkeep;
    if (log.count - log.first < entries) return;
    const oldestKept = log.count - MOST_GROWTH * entries;
    const [latest, second] = latestOfTwo(this.states.filter(({ step }) => step <= visibleStep));
    const base = second && second.logCount >= oldestKept ? second : latest;
    if (!base || base.logCount - log.first < entries / 4 || this.needsWholeLog) return;
    const { players, spectators } = this.roster;
    let first = base.logCount;
    for (const { isServed, downlink } of [...players, ...spectators]) {
      const needed = Math.max(downlink.acknowledged, downlink.resumesAt);
      if (isServed && needed >= Math.max(log.first, oldestKept)) first = Math.min(first, needed);
    }
    for (const peer of players) {
      const { acknowledged } = peer.downlink;
      const earlier = peer.missed.filter(({ index }) => index >= acknowledged);
      peer.missed = [...earlier, ...log.commandsOf(peer.player, acknowledged, first)].slice(-SEQUENCE_WINDOW);
    }
    log.forgetBefore(first);
    this.states = this.states.filter(({ logCount }) => logCount >= first);
  }

  /** A client of protocol 1 can only come back through the whole log. */
  private get needsWholeLog(): boolean {
    return this.roster.players.some((peer) => peer.version === 1 && (peer.standing !== 'quit' || peer.isServed));
  }
}

/** The last of some states, and unless that is the relay's own, the last from another source. */
function latestOfTwo(states: readonly ArchivedState[]): (ArchivedState | undefined)[] {
  const latest = states.at(-1);
  return [latest, latest?.source === 'relay' ? undefined : states.findLast(({ source }) => source !== latest?.source)];
}
