import {
  type EncodedCommand,
  type FromSimulator,
  type Game,
  LEAVE,
  lastSealTime,
  type Simulator,
  type ToSimulator,
  type Work,
} from '../../engine/internal.ts';
import { Pump, type PumpHooks } from '../core/pump.ts';
import { type ClientEvent, type SimulatorWork, totalWork } from './events.ts';
import { thawAt, windowFrom } from './match-time.ts';
import { type PlayerPlan, slowdownOn } from './player-plan.ts';

/** A wave also names the other players' commands that it is the first to hold. */
export type FromLabSimulator = FromSimulator & { holds?: { player: number; sequence: number }[] };

export interface LabSimulatorHost {
  now(): number;
  /** Finds out what the unit that began at `startedAt` cost, and `account`s for it. Returns whether the turn is over. */
  spend(work: Exclude<Work, 'idle'>, startedAt: number, turnEndsAt: number): boolean;
  emit(event: ClientEvent): void;
  /** False in `sim` without a cost model. */
  readonly knowsCosts: boolean;
  /** In a Worker, where nothing else runs the game. */
  readonly ownsThread?: boolean;
  /** Where the CPU's speed is followed. */
  readonly gauge?: { readonly score: number } | undefined;
}

type Window = Extract<ClientEvent, { kind: 'simulatorWindow' }> & { work: SimulatorWork };

/** The lab client's half on the simulator's thread: hooks that measure and slow the pump. Times are true ones, in ms. */
export class LabSimulator implements PumpHooks {
  /** After a turn that leaves no work, take the next when a message comes, or at `frozenUntil`. */
  readonly pump: Pump;
  private unitStartedAt = 0;
  private origin = Number.POSITIVE_INFINITY;
  private drainsAt = Number.POSITIVE_INFINITY;
  private window: Window;
  /** The sum, over the window's units, of each one's cost times the score by which it was slowed. */
  private scoredWork = 0;
  private isIdle = true;
  private waveStartedAt = 0;
  private waveRewound = false;
  /** Other players' commands that no wave holds yet: those that the running one can still take, and the rest. */
  private ahead: EncodedCommand[] = [];
  private behind: EncodedCommand[] = [];

  constructor(
    game: Game,
    private readonly plan: PlayerPlan,
    private readonly host: LabSimulatorHost,
  ) {
    this.window = this.openWindow(0);
    this.pump = new Pump(game, { now: host.now, ownsThread: host.ownsThread, hooks: this });
  }

  /** `origin` is the true time of match time 0. */
  start(origin: number): void {
    this.origin = origin;
  }

  onInput(input: ToSimulator, simulator: Simulator): void {
    if (input.kind === 'start') this.drainsAt = lastSealTime(input.settings);
    if (input.kind !== 'add' || input.command.player === this.plan.player || input.command.type <= LEAVE) return;
    const isMissed = simulator.isInWave && input.command.step < simulator.cursor;
    (isMissed ? this.behind : this.ahead).push(input.command);
  }

  onOutput(message: FromLabSimulator): void {
    if (message.kind !== 'wave' || this.ahead.length + this.behind.length === 0) return;
    const { ahead, behind } = this;
    this.ahead = [];
    this.behind = [];
    message.holds = [];
    for (const command of ahead) {
      if (command.step < message.step) message.holds.push({ player: command.player, sequence: command.sequence });
      else this.ahead.push(command);
    }
    for (const command of behind) this.ahead.push(command);
  }

  /** When a frozen thread runs again; undefined if it is not frozen. */
  frozenUntil(now: number): number | undefined {
    const thaw = thawAt(this.plan, now - this.origin);
    return thaw === undefined ? undefined : thaw + this.origin + 1e-3;
  }

  advance(simulator: Simulator): Work {
    this.unitStartedAt = this.host.now();
    const at = this.unitStartedAt - this.origin;
    this.closeWindowsUntil(at);
    const wasInWave = simulator.isInWave;
    const work = thawAt(this.plan, at) === undefined ? simulator.advance() : 'idle';
    this.isIdle = work === 'idle';
    if (this.isIdle) this.window.neverIdle = false;
    if (!wasInWave) this.waveStartedAt = at;
    if (Number.isFinite(at)) this.report(simulator, work, at);
    return work;
  }

  endsTurn(work: Exclude<Work, 'idle'>, dueAt: number): boolean {
    return this.host.spend(work, this.unitStartedAt, dueAt);
  }

  /** How long the device would take for a unit beyond what it cost here. Nothing once the drain has begun. */
  throttleFor(work: Work, cost: number, now: number): number {
    const { device } = this.plan;
    const slowdown = slowdownOn(device, this.host.gauge?.score);
    const untilDrain = this.drainsAt - (now - this.origin);
    const takes = Math.max(cost * slowdown, work === 'step' ? (device.stepCost ?? 0) : 0);
    return Math.max(0, Math.min(takes - cost, untilDrain));
  }

  /** Books a unit that began at `startedAt`, shared between the windows that it spans. */
  account(work: Exclude<Work, 'idle'>, startedAt: number, cost: number, waited: number): void {
    const from = startedAt - this.origin;
    if (!(from >= 0)) return;
    const to = from + cost + waited;
    if (work === 'step') this.window.steps++;
    for (let booked = 0; ; this.closeWindowsUntil(this.window.to)) {
      const share = to <= this.window.to ? 1 : Math.max(0, this.window.to - from) / (to - from);
      const spent = this.window.work;
      const part = cost * (share - booked);
      if (work === 'step') spent.step += part;
      else if (work === 'hash') spent.hash += part;
      else spent.copy += part;
      this.scoredWork += part * (this.host.gauge?.score ?? 0);
      this.window.waited += waited * (share - booked);
      booked = share;
      if (share === 1) return;
    }
  }

  /** Reports the windows that have ended by now. */
  finish(now: number): void {
    this.closeWindowsUntil(now - this.origin);
  }

  private report(simulator: Simulator, work: Work, at: number): void {
    if (work === 'rewind') {
      const { rewindDepth: depth, rewindCause: by } = simulator;
      this.waveRewound = true;
      this.host.emit({ kind: 'rewind', at, depth, cause: by ? { player: by.player, sequence: by.sequence } : null });
    } else if (work === 'publish') {
      this.host.emit({ kind: 'wave', at, duration: at - this.waveStartedAt, rewound: this.waveRewound });
      this.waveRewound = false;
    }
  }

  private closeWindowsUntil(at: number): void {
    while (at >= this.window.to) {
      if (this.host.gauge)
        this.window.hostScore = this.scoredWork / totalWork(this.window.work) || this.host.gauge.score;
      this.scoredWork = 0;
      this.host.emit(this.host.knowsCosts ? this.window : { ...this.window, work: null });
      this.window = this.openWindow(this.window.to);
    }
  }

  private openWindow(from: number): Window {
    const work = { step: 0, copy: 0, hash: 0 };
    return {
      kind: 'simulatorWindow',
      ...windowFrom(this.plan, from),
      steps: 0,
      neverIdle: !this.isIdle,
      work,
      waited: 0,
    };
  }
}
