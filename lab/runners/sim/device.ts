import {
  type ClientEvent,
  type FromLabSimulator,
  LabPlayer,
  LabSimulator,
  type MeasuredCosts,
  PHASE_OF,
  type PlayerPlan,
  type PlayerRecord,
} from '../../../clients/internal.ts';
import { createRandom, type GameModule, mixHash } from '../../../engine/internal.ts';

const NEVER = Number.POSITIVE_INFINITY;

/** One player's two threads and its display, in virtual time. Work takes what the cost model says. */
export class VirtualDevice {
  readonly events: ClientEvent[] = [];
  readonly player: LabPlayer;
  /** When `wake` next has work. */
  nextWakeAt = 0;
  private readonly simulator: LabSimulator;
  private readonly fromSimulator: FromLabSimulator[] = [];
  private now = 0;
  private timerAt = 0;
  private frameAt = NEVER;
  private simulatorAt = NEVER;
  private simulatorBusyUntil = 0;

  constructor(
    module: GameModule,
    private readonly plan: PlayerPlan,
    private readonly costs: Partial<MeasuredCosts> | undefined,
    send: (bytes: Uint8Array) => void,
  ) {
    const emit = (event: ClientEvent): void => void this.events.push(event);
    const knowsCosts = costs !== undefined;
    const post = (message: FromLabSimulator): void => void this.fromSimulator.push(message);
    this.simulator = new LabSimulator(module.game, plan, { post, emit, knowsCosts });
    this.player = new LabPlayer(
      module,
      plan,
      {
        token: '',
        send,
        emit,
        knowsCosts,
        toSimulator: (message) => {
          this.simulator.receive(message);
          this.simulatorAt = Math.max(this.now, this.simulatorBusyUntil);
        },
      },
      0,
    );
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
    this.player.handlePacket(bytes, now);
    this.player.account('network', this.costs?.network ?? 0);
    this.schedule();
  }

  wake(now: number): void {
    this.now = now;
    if (now >= this.timerAt) this.player.handleTimer(now);
    else if (now >= this.simulatorAt) this.simulate(now);
    else this.frame(now);
    this.schedule();
  }

  finish(now: number): PlayerRecord {
    this.simulator.finish(now);
    return this.player.finish(now);
  }

  /** What a unit of work produces reaches the page once the unit is over. */
  private simulate(now: number): void {
    if (this.fromSimulator.length > 0) {
      for (const message of this.fromSimulator.splice(0)) this.player.handleSimulator(message, now);
    }
    const work = this.simulator.advance(now);
    if (work === 'idle') {
      this.simulatorAt = this.simulator.frozenUntil(now) ?? NEVER;
    } else {
      const cost = (work === 'publish' ? this.costs?.wave : undefined) ?? this.costs?.[PHASE_OF[work]] ?? 0;
      const waited = this.simulator.throttleFor(work, cost, now);
      this.simulator.account(work, now, cost, waited);
      this.simulatorBusyUntil = now + cost + waited;
      this.simulatorAt = this.simulatorBusyUntil;
    }
  }

  /** A frame whose work outlasts its time misses the refreshes that it spans. */
  private frame(now: number): void {
    const { frameRate, slowdown } = this.plan.device;
    const cost = this.player.frame(now) ? (this.costs?.view ?? 0) : 0;
    const period = 1000 / frameRate;
    if (cost > 0) this.player.account('view', cost);
    this.frameAt = this.player.isClosed ? NEVER : now + period * Math.max(1, Math.ceil((cost * slowdown) / period));
  }

  private schedule(): void {
    this.timerAt = Math.max(this.now, this.player.nextWakeAt);
    this.nextWakeAt = Math.min(this.timerAt, this.simulatorAt, this.frameAt);
  }
}
