import {
  type Client,
  createRandom,
  type GameModule,
  type MatchEvent,
  mixHash,
  type Scene,
} from '../../engine/internal.ts';
import { Driver, type DriverOptions } from '../core/driver.ts';
import type { ClientEvent, PlayerRecord } from './events.ts';
import type { FromLabSimulator } from './lab-simulator.ts';
import { thawAt } from './match-time.ts';
import { isSeeing, type PlayerPlan } from './player-plan.ts';
import { Recorder } from './recorder.ts';
import { type ScriptedCommand, scheduleScript } from './script.ts';
import { SeeingBot } from './seeing-bot.ts';

export interface LabPlayerHost extends Pick<DriverOptions, 'token' | 'routes' | 'clock' | 'toSimulator'> {
  /** The true time. */
  now(): number;
  emit(event: ClientEvent): void;
  /** False in `sim` without a cost model. */
  readonly knowsCosts: boolean;
  /** True in `sim`, where a frame is neither drawn nor timed. */
  readonly isHeadless?: boolean;
}

/** Wakes come a hair late, so that rounding between clocks never makes one early. */
const HAIR = 1e-3;
/** A headless view does all its work for this many ms, so that a `smooth` that throws fails a match without rollbacks. */
const SEEN_FOR = 100;
/** One who comes late opens its connection this many ms before, so that its first packet goes on time. */
const OPENING_LEAD = 2000;

/** The lab client's half on the page's thread: the shipped driver under a script, a wrong clock and freezes. */
export class LabPlayer {
  readonly client: Client;
  /** Why it is out of the match, unless it left in good order. */
  error: Error | null = null;
  private readonly driver: Driver;
  private readonly recorder: Recorder;
  private readonly script: ScriptedCommand[];
  private scripted = 0;
  private readonly bot: SeeingBot | undefined;
  /** The script cannot go on until the session's next tick: the match is not on, or its queue is full. */
  private isScriptHeld = false;
  private origin = Number.POSITIVE_INFINITY;
  private readonly createdAt: number;
  private now: number;
  /** What it does at times of the match, apart from commands: coming and going. In order. */
  private readonly agenda: { readonly at: number; act(): void }[] = [];
  /** It came late, and has no view of the present yet. */
  private isJoining: boolean;
  private firstSentAt: number | undefined;
  /** What came during a freeze. */
  private readonly held: (() => void)[] = [];

  /** All times are true ones, in ms. Only the engine sees the device's own clock. */
  constructor(
    private readonly module: GameModule,
    private readonly plan: PlayerPlan,
    private readonly host: LabPlayerHost,
  ) {
    this.createdAt = host.now();
    this.now = this.createdAt;
    const { joinAt, leaveAt } = plan;
    this.isJoining = joinAt !== undefined;
    if (joinAt !== undefined) {
      this.agenda.push({ at: Math.max(0, joinAt - OPENING_LEAD), act: () => this.driver.open(this.deviceTime) });
      this.agenda.push({ at: joinAt, act: () => this.driver.join() });
    }
    if (leaveAt !== undefined) this.agenda.push({ at: leaveAt, act: () => this.leave() });
    this.script = scheduleScript(module, plan);
    this.bot = isSeeing(plan.script) ? new SeeingBot(module, plan, plan.script) : undefined;
    this.recorder = new Recorder(plan, host.emit, host.knowsCosts);
    const random = createRandom(mixHash(mixHash(3, plan.seed), plan.player));
    this.driver = new Driver(module.game, {
      token: host.token,
      patience: plan.patience,
      routes: host.routes,
      random: () => random.fraction(),
      clock: (work) => host.clock((now) => this.whenAwake(now, () => work(this.deviceTime))),
      onSent: (bytes) => {
        this.firstSentAt ??= this.at;
        this.recorder.sent(bytes.length, this.at);
      },
      onReceived: (bytes) => this.recorder.received(bytes.length, host.now() - this.origin),
      toSimulator: (message) => {
        if (message.kind === 'add' || message.kind === 'remove')
          this.recorder.sighted(message.kind, message.command, this.at);
        host.toSimulator(message);
      },
      onEvent: (event) => this.handleEvent(event),
      onEnd: (error) => {
        this.error = error;
        if (error) this.close();
      },
    });
    this.client = this.driver.client;
  }

  /** It has left, was turned away, or has given up. */
  get isEnded(): boolean {
    return this.driver.isEnded;
  }

  get hasStarted(): boolean {
    return Number.isFinite(this.origin);
  }

  /** When `handleTimer` next has work. It may move after any call. */
  get nextWakeAt(): number {
    const thaw = thawAt(this.plan, this.at);
    if (thaw !== undefined) return this.origin + thaw + HAIR;
    const { clockOffset, clockDrift } = this.plan.device;
    const driver = this.createdAt + (this.driver.nextWakeAt - clockOffset) / (1 + clockDrift) + HAIR;
    return Math.min(driver, this.origin + this.nextActAt + HAIR);
  }

  /** One who comes late does these two by itself, when its time has come. */
  open(now: number): void {
    if (this.plan.joinAt === undefined) this.whenAwake(now, () => this.driver.open(this.deviceTime));
  }

  join(): void {
    if (this.plan.joinAt === undefined) this.driver.join();
  }

  close(): void {
    this.driver.close();
  }

  /** `origin` is the true time of match time 0, as the relay named it. */
  start(origin: number): void {
    this.origin = origin;
  }

  handleTimer(now: number): void {
    if (!this.wake(now)) return;
    while (this.agenda.length > 0 && this.agenda[0].at <= this.at) this.agenda.shift()?.act();
    if (this.bot?.isDueWithoutFrame(this.at, this.client.settings)) {
      this.client.frame(this.deviceTime);
      this.showBot();
    }
    this.runScript();
    this.driver.handleTimer(this.deviceTime);
  }

  handleSimulator(message: FromLabSimulator, now: number): void {
    this.whenAwake(now, () => {
      this.recorder.fromSimulator(message);
      this.client.handleSimulator(message);
      if (this.isJoining && this.client.session.isCaughtUp) this.comeIn();
    });
  }

  /** A person's command, which is due the moment it is given. */
  issue(command: string, args: unknown, now: number): void {
    if (this.wake(now)) this.issueScripted({ at: this.at, command, args });
  }

  /** Moves the view on. False if there is nothing to draw: the match is not on, or the client is frozen. */
  frame(now: number): boolean {
    const { view, session } = this.client;
    if (!this.wake(now) || !view || this.at < 0 || session.phase === 'synchronising' || this.isJoining) return false;
    if (this.host.isHeadless && !this.bot && this.at > SEEN_FOR) view.isSeen = false;
    this.client.frame(this.deviceTime);
    this.recorder.frame(view, this.at);
    this.showBot();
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
    const record = this.recorder.finish(this.client.session.unresolved, this.at);
    const fellBack = this.driver.line.route !== this.host.routes[0];
    return { ...record, ...(this.error && { error: this.error.message }), ...(fellBack && { fellBack }) };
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

  private whenAwake(now: number, work: () => void): void {
    if (this.wake(now)) work();
    else this.held.push(work);
  }

  /** In match time: when the next command is due, or a bot with frames off looks again. */
  private get nextActAt(): number {
    const next = this.isScriptHeld || this.isJoining ? undefined : this.script[this.scripted];
    const acts = Math.min(next?.at ?? Number.POSITIVE_INFINITY, this.bot?.looksAt ?? Number.POSITIVE_INFINITY);
    return this.agenda.length > 0 ? Math.min(acts, this.agenda[0].at) : acts;
  }

  /** What the script had for the time before is left out, as nobody plays a match that they cannot see. */
  private comeIn(): void {
    const { at, script } = this;
    this.isJoining = false;
    while (this.scripted < script.length && script[this.scripted].at < at) this.scripted++;
    this.host.emit({ kind: 'joined', at, took: at - (this.firstSentAt ?? at) });
  }

  private leave(): void {
    this.runScript();
    this.script.length = 0;
    this.client.session.leave();
  }

  /** What the bot does about the view joins the script. */
  private showBot(): void {
    const { bot, client } = this;
    const scene = bot && !this.isJoining && client.session.phase === 'playing' && this.scene();
    if (!scene || !client.settings) return;
    this.script.splice(0, this.scripted);
    this.scripted = 0;
    this.script.push(...bot.look(scene, this.at, client.settings));
    this.runScript();
  }

  private runScript(): void {
    this.isScriptHeld = false;
    if (this.isJoining) return;
    for (; this.scripted < this.script.length && this.script[this.scripted].at <= this.at; this.scripted++) {
      if (this.issueScripted(this.script[this.scripted])) continue;
      this.isScriptHeld = true;
      return;
    }
  }

  private issueScripted({ at: scheduledAt, command, args }: ScriptedCommand): boolean {
    const issued = !this.isEnded && this.client.issue(command, args, this.deviceTime);
    if (!issued) return issued === null;
    const { sequence, step } = issued;
    const { late } = this.module.game.commands[command];
    this.recorder.issued(issued);
    const delay = this.client.session.inputDelay;
    this.host.emit({ kind: 'issued', at: this.at, sequence, command, late, step, scheduledAt, delay });
    return true;
  }

  private handleEvent(event: MatchEvent): void {
    if (event.kind === 'probe') this.reportProbe(event.rtt / (1 + this.plan.device.clockDrift));
    else this.recorder.fromClient(event, this.at);
  }

  private reportProbe(rtt: number): void {
    const { at } = this;
    if (at < 0 || this.plan.freezes.some(({ from, to }) => from < at && to > at - rtt)) return;
    const estimate = this.client.session.matchTime(this.deviceTime);
    if (estimate !== undefined) this.host.emit({ kind: 'probe', at, rtt, clockError: Math.abs(estimate - at) });
  }
}
