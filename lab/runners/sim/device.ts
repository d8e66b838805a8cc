import {
  type ClientEvent,
  LabPlayer,
  LabSimulator,
  type MeasuredCosts,
  type PlayerPlan,
  type PlayerRecord,
} from '../../../clients/internal.ts';
import { createRandom, type GameModule, mixHash, type Work } from '../../../engine/internal.ts';
import type { VirtualSocket } from './socket.ts';

const NEVER = Number.POSITIVE_INFINITY;

function costOf(work: Exclude<Work, 'idle'>, costs: Partial<MeasuredCosts>): number | undefined {
  if (work === 'step') return costs.step;
  if (work === 'hash') return costs.hash;
  return work === 'publish' ? (costs.wave ?? costs.copy) : costs.copy;
}

/** One player's two threads and its display, in virtual time. Work takes what the cost model says. */
export class VirtualDevice {
  readonly events: ClientEvent[] = [];
  readonly player: LabPlayer;
  /** When `wake` next has work. */
  nextWakeAt = 0;
  private readonly simulator: LabSimulator;
  private now = 0;
  private timerAt = 0;
  private frameAt = NEVER;
  private simulatorAt = NEVER;
  private simulatorBusyUntil = 0;

  constructor(
    module: GameModule,
    private readonly plan: PlayerPlan,
    private readonly costs: Partial<MeasuredCosts> | undefined,
    private readonly socket: VirtualSocket,
  ) {
    const emit = (event: ClientEvent): void => void this.events.push(event);
    const knowsCosts = costs !== undefined;
    const now = (): number => this.now;
    this.simulator = new LabSimulator(module.game, plan, { now, emit, knowsCosts, spend: (work) => this.spend(work) });
    this.player = new LabPlayer(module, plan, {
      token: '',
      routes: socket.routes(now),
      now,
      clock: (work) => work(this.now),
      emit,
      knowsCosts,
      isHeadless: true,
      toSimulator: (message) => {
        this.simulator.pump.receive(message);
        this.simulatorAt = Math.max(this.now, this.simulatorBusyUntil);
      },
    });
    this.player.open(0);
    this.player.join();
  }

  start(origin: number): void {
    const { seed, player, device } = this.plan;
    this.player.start(origin);
    this.simulator.start(origin);
    // A display does not keep step with the match.
    const phase = createRandom(mixHash(mixHash(2, seed), player)).fraction();
    if (device.frameRate > 0) this.frameAt = origin + (phase * 1000) / device.frameRate;
    this.schedule();
  }

  handlePacket(bytes: Uint8Array, now: number): void {
    this.now = now;
    if (this.socket.deliver(bytes)) this.player.account('network', this.costs?.network ?? 0);
    this.schedule();
  }

  /** Nothing outside this device happens before `horizon`, unless the device itself sends something. */
  wake(now: number, horizon: number): void {
    this.now = now;
    if (now >= this.timerAt) this.player.handleTimer(now);
    else if (now >= this.simulatorAt) this.simulate(now, horizon);
    else if (now >= this.socket.nextWakeAt) this.socket.wake();
    else this.frame(now);
    this.schedule();
  }

  finish(now: number): PlayerRecord {
    this.simulator.finish(now);
    return this.player.finish(now);
  }

  /** Frees what the game's custom fields hold. */
  release(): void {
    this.simulator.pump.release();
    this.player.client.view?.release();
  }

  /** What a unit of work produces reaches the page once the unit is over. */
  private simulate(now: number, horizon: number): void {
    const { pump } = this.simulator;
    const { outputs } = pump;
    // Until the page is told something, the units can follow each other without a look at the rest of the match.
    const until = outputs.length > 0 ? now : Math.min(horizon, this.timerAt, this.socket.nextWakeAt, this.frameAt);
    for (let output = outputs.shift(); output; output = outputs.shift()) this.player.handleSimulator(output, now);
    for (; ; this.now = this.simulatorAt) {
      this.simulatorAt = pump.turn() ? this.simulatorBusyUntil : (this.simulator.frozenUntil(this.now) ?? NEVER);
      if (this.simulatorAt >= until || outputs.length > 0) return;
    }
  }

  /** Virtual time passes only between turns, so each unit is one. */
  private spend(work: Exclude<Work, 'idle'>): boolean {
    const cost = (this.costs && costOf(work, this.costs)) ?? 0;
    const waited = this.simulator.throttleFor(work, cost, this.now);
    this.simulator.account(work, this.now, cost, waited);
    this.simulatorBusyUntil = this.now + cost + waited;
    return true;
  }

  /** A frame whose work outlasts its time misses the refreshes that it spans. */
  private frame(now: number): void {
    const { frameRate, slowdown } = this.plan.device;
    const cost = this.player.frame(now) ? (this.costs?.view ?? 0) : 0;
    const period = 1000 / frameRate;
    if (cost > 0) this.player.account('view', cost);
    this.frameAt = this.player.isEnded ? NEVER : now + period * Math.max(1, Math.ceil((cost * slowdown) / period));
  }

  private schedule(): void {
    this.timerAt = Math.max(this.now, this.player.nextWakeAt);
    this.nextWakeAt = Math.min(this.timerAt, this.simulatorAt, this.socket.nextWakeAt, this.frameAt);
  }
}
