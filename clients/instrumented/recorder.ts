import type {
  EncodedCommand,
  Evidence,
  MatchEvent,
  PeerTraffic,
  Sighting,
  StepHash,
  View,
} from '../../engine/internal.ts';
import type { ClientEvent, PlayerRecord } from './events.ts';
import type { FromLabSimulator } from './lab-simulator.ts';
import { windowFrom } from './match-time.ts';
import type { PlayerPlan } from './player-plan.ts';

type Window = Extract<ClientEvent, { kind: 'sessionWindow' }> & { work: { network: number; view: number } };

/** Turns what happens on a lab client's page into its events and its record. `at` is true match time. */
export class Recorder {
  /** The player left in good order. */
  finished = false;
  private readonly sightings: Sighting[] = [];
  private readonly hashes: StepHash[] = [];
  private evidence: Evidence = [];
  private restoredStep = 0;
  private readonly traffic: PeerTraffic = { packetsIn: 0, bytesIn: 0, packetsOut: 0, bytesOut: 0 };
  private window: Window;
  private readonly ownUnshown: EncodedCommand[] = [];
  private readonly othersUnshown: { player: number; sequence: number }[] = [];

  constructor(
    private readonly plan: PlayerPlan,
    private readonly emit: (event: ClientEvent) => void,
    private readonly knowsCosts: boolean,
  ) {
    this.window = this.openWindow(0);
  }

  sent(bytes: number, at: number): void {
    this.traffic.packetsOut++;
    this.traffic.bytesOut += bytes;
    if (at >= 0) this.windowAt(at).bytesUp += bytes;
  }

  received(bytes: number, at: number): void {
    this.traffic.packetsIn++;
    this.traffic.bytesIn += bytes;
    if (at >= 0) this.windowAt(at).bytesDown += bytes;
  }

  worked(phase: 'network' | 'view', cost: number, at: number): void {
    if (at < 0) return;
    const { work } = this.windowAt(at);
    if (phase === 'view') work.view += cost;
    else work.network += cost;
  }

  issued(command: EncodedCommand): void {
    if (this.plan.device.frameRate > 0) this.ownUnshown.push(command);
  }

  sighted(change: Sighting['change'], command: EncodedCommand, at: number): void {
    this.sightings.push({ at: Math.max(0, at), change, command });
  }

  fromSimulator(message: FromLabSimulator): void {
    if (message.kind === 'hash') this.hashes.push({ step: message.step, hash: message.hash });
    if (message.holds && this.plan.device.frameRate > 0) for (const id of message.holds) this.othersUnshown.push(id);
  }

  fromClient(event: MatchEvent, at: number): void {
    if (event.kind === 'verdict') {
      this.emit({ kind: 'verdict', at, sequence: event.command.sequence, verdict: event.verdict, step: event.step });
    } else if (event.kind === 'dropped') {
      this.emit({ kind: 'dropped', at, sequence: event.command.sequence });
    } else if (event.kind === 'received') {
      const { player, sequence, step } = event.command;
      this.emit({ kind: 'received', at: Math.max(0, at), player, sequence, step });
    } else if (event.kind === 'effect' && event.effect.fate === 'revoked') {
      this.emit({ kind: 'effectRevoked', at, key: event.effect.key });
    } else if (event.kind === 'evidence') {
      this.evidence = event.evidence;
    } else if (event.kind === 'restored') {
      this.restoredStep = event.step;
    } else if (event.kind === 'closed') {
      this.finished = event.rejection === null;
    }
  }

  frame({ step: viewStep, waveStep, corrections }: Pick<View, 'step' | 'waveStep' | 'corrections'>, at: number): void {
    if (corrections.length > 0) this.emit({ kind: 'frame', at, waveStep, corrections: corrections.slice() });
    else this.emit({ kind: 'frame', at, waveStep });
    while (this.ownUnshown.length > 0 && this.ownUnshown[0].step <= viewStep) {
      const { player, sequence } = this.ownUnshown.shift() as EncodedCommand;
      this.emit({ kind: 'shown', at, player, sequence });
    }
    if (this.othersUnshown.length === 0) return;
    for (const { player, sequence } of this.othersUnshown) this.emit({ kind: 'shown', at, player, sequence });
    this.othersUnshown.length = 0;
  }

  finish(unresolved: readonly EncodedCommand[], at: number): PlayerRecord {
    this.windowAt(at);
    for (const { sequence } of unresolved) this.emit({ kind: 'unresolved', at, sequence });
    const { finished, sightings, hashes, evidence, traffic, restoredStep } = this;
    return {
      finished,
      sightings,
      hashes,
      evidence,
      traffic: { ...traffic },
      ...(restoredStep > 0 && { restoredStep }),
    };
  }

  private windowAt(at: number): Window {
    while (at >= this.window.to) {
      this.emit(this.knowsCosts ? this.window : { ...this.window, work: null });
      this.window = this.openWindow(this.window.to);
    }
    return this.window;
  }

  private openWindow(from: number): Window {
    const work = { network: 0, view: 0 };
    return { kind: 'sessionWindow', ...windowFrom(this.plan, from), bytesUp: 0, bytesDown: 0, work };
  }
}
