import { Client, type GameModule, type MatchEvent, type Scene, type ToSimulator } from '../../engine/internal.ts';
import type { ClientEvent, PlayerRecord } from './events.ts';
import type { FromLabSimulator } from './lab-simulator.ts';
import { thawAt } from './match-time.ts';
import type { PlayerPlan } from './player-plan.ts';
import { Recorder } from './recorder.ts';
import { type ScriptedCommand, scheduleScript } from './script.ts';

export interface LabPlayerHost {
  readonly token: string;
  send(bytes: Uint8Array<ArrayBuffer>): void;
  toSimulator(message: ToSimulator): void;
  emit(event: ClientEvent): void;
  /** False in `sim` without a cost model. */
  readonly knowsCosts: boolean;
}

/** Wakes come a hair late, so that rounding between clocks never makes one early. */
const HAIR = 1e-3;

/** The lab client's half on the page's thread: the engine's client under a script, a wrong clock and freezes. */
export class LabPlayer {
  readonly client: Client;
  /** The relay's reason, if it turned this player away. */
  rejection: string | null = null;
  private readonly recorder: Recorder;
  private readonly script: ScriptedCommand[];
  private scripted = 0;
  /** The script cannot go on until the session's next tick: the match is not on, or its queue is full. */
  private isScriptHeld = false;
  private origin = Number.POSITIVE_INFINITY;
  private now: number;
  /** What came during a freeze. */
  private readonly held: (() => void)[] = [];

  /** All times are true ones, in ms. Only the engine sees the device's own clock. */
  constructor(
    private readonly module: GameModule,
    private readonly plan: PlayerPlan,
    private readonly host: LabPlayerHost,
    private readonly createdAt: number,
  ) {
    this.now = createdAt;
    this.script = scheduleScript(module, plan);
    this.recorder = new Recorder(plan, host.emit, host.knowsCosts);
    this.client = new Client(module.game, {
      token: host.token,
      send: (bytes) => {
        this.recorder.sent(bytes.length, this.at);
        host.send(bytes);
      },
      toSimulator: (message) => {
        if ('command' in message) this.recorder.sighted(message.kind, message.command, this.at);
        host.toSimulator(message);
      },
      onEvent: (event) => this.handleEvent(event),
    });
  }

  /** It has left, or was turned away. */
  get isClosed(): boolean {
    return this.client.session.phase === 'closed';
  }

  /** When `handleTimer` next has work. It may move after any call. */
  get nextWakeAt(): number {
    const thaw = thawAt(this.plan, this.at);
    if (thaw !== undefined) return this.origin + thaw + HAIR;
    const { clockOffset, clockDrift } = this.plan.device;
    const session = this.createdAt + (this.client.session.nextWakeAt - clockOffset) / (1 + clockDrift) + HAIR;
    if (this.isScriptHeld || this.scripted === this.script.length) return session;
    return Math.min(session, this.origin + this.script[this.scripted].at + HAIR);
  }

  /** `origin` is the true time of match time 0, as the relay named it. */
  start(origin: number): void {
    this.origin = origin;
  }

  handleTimer(now: number): void {
    if (!this.wake(now)) return;
    this.runScript();
    if (this.deviceTime >= this.client.session.nextWakeAt) this.client.session.handleTimer(this.deviceTime);
  }

  handlePacket(bytes: Uint8Array, now: number): void {
    const isAwake = this.wake(now);
    this.recorder.received(bytes.length, this.at);
    if (isAwake) this.client.session.handlePacket(bytes, this.deviceTime);
    else this.held.push(() => this.client.session.handlePacket(bytes, this.deviceTime));
  }

  /** Tells the relay that a new connection is this player's. A frozen one does so by itself, after the thaw. */
  reconnect(now: number): void {
    if (this.wake(now)) this.client.session.reconnect(this.deviceTime);
  }

  handleSimulator(message: FromLabSimulator, now: number): void {
    if (this.wake(now)) this.takeFromSimulator(message);
    else this.held.push(() => this.takeFromSimulator(message));
  }

  /** A person's command, which is due the moment it is given. */
  issue(command: string, args: unknown, now: number): void {
    if (this.wake(now)) this.issueScripted({ at: this.at, command, args });
  }

  /** Moves the view on. False if there is nothing to draw: the match is not on, or the client is frozen. */
  frame(now: number): boolean {
    const { view, session } = this.client;
    if (!this.wake(now) || !view || this.at < 0 || session.phase === 'synchronising') return false;
    this.client.frame(this.deviceTime);
    this.recorder.frame(view.step, view.corrections, this.at);
    return true;
  }

  /** What to hand to the game's `draw` after a frame. */
  scene(): Scene<unknown> | undefined {
    const { view, player } = this.client;
    const status = this.client.status(this.deviceTime);
    return view && { state: view.state, player, status, offsetOf: (id) => view.offsetOf(id) };
  }

  /** Books the cost of the latest call. */
  account(phase: 'network' | 'view', cost: number): void {
    this.recorder.worked(phase, cost, this.at);
  }

  finish(now: number): PlayerRecord {
    this.now = now;
    return this.recorder.finish(this.client.session.unresolved, this.at);
  }

  private get at(): number {
    return this.now - this.origin;
  }

  private get deviceTime(): number {
    const { clockOffset, clockDrift } = this.plan.device;
    return (this.now - this.createdAt) * (1 + clockDrift) + clockOffset;
  }

  /** False while frozen. At the thaw, what was held comes first. */
  private wake(now: number): boolean {
    this.now = now;
    if (thawAt(this.plan, this.at) !== undefined) return false;
    if (this.held.length > 0) for (const deliver of this.held.splice(0)) deliver();
    return true;
  }

  private takeFromSimulator(message: FromLabSimulator): void {
    this.recorder.fromSimulator(message);
    this.client.handleSimulator(message);
  }

  private runScript(): void {
    this.isScriptHeld = false;
    for (; this.scripted < this.script.length && this.script[this.scripted].at <= this.at; this.scripted++) {
      if (this.issueScripted(this.script[this.scripted])) continue;
      this.isScriptHeld = true;
      return;
    }
  }

  private issueScripted({ at: scheduledAt, command, args }: ScriptedCommand): boolean {
    const issued = this.client.issue(command, args, this.deviceTime);
    if (!issued) return issued === null;
    const { sequence, step } = issued;
    const { late } = this.module.game.commands[command];
    this.recorder.issued(issued);
    this.host.emit({ kind: 'issued', at: this.at, sequence, command, late, step, scheduledAt });
    return true;
  }

  private handleEvent(event: MatchEvent): void {
    if (event.kind === 'probe') this.reportProbe(event.rtt / (1 + this.plan.device.clockDrift));
    else this.recorder.fromClient(event, this.at);
    if (event.kind === 'closed') this.rejection = event.rejection;
  }

  private reportProbe(rtt: number): void {
    const { at } = this;
    if (at < 0 || this.plan.freezes.some(({ from, to }) => from < at && to > at - rtt)) return;
    const estimate = this.client.session.matchTime(this.deviceTime);
    if (estimate !== undefined) this.host.emit({ kind: 'probe', at, rtt, clockError: Math.abs(estimate - at) });
  }
}
