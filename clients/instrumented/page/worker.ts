import type { Game, GameModule, Work } from '../../../engine/internal.ts';
import { inTurns, transferablesOf } from '../../browser/worker.ts';
import { TURN_LENGTH } from '../../core/pump.ts';
import type { ClientEvent, ThrottleTrial } from '../events.ts';
import { LabSimulator } from '../lab-simulator.ts';
import { type PlayerPlan, slowdownOn } from '../player-plan.ts';
import { onCrash } from './crashes.ts';
import { LatenessMeter } from './lateness.ts';
import type { FromWorker, ToWorker } from './messages.ts';
import { SpeedGauge, slowdownOfFixedWork, Throttle } from './pacing.ts';
import { ScoreLoop } from './score.ts';

const { timeOrigin } = performance;

function post(message: FromWorker): void {
  self.postMessage(message, { transfer: Array.isArray(message) ? transferablesOf(message) : [] });
}

/** The lab's Worker: the game's waves, timed unit by unit and slowed to the device's speed. */
export function runWorker({ game }: GameModule): void {
  let thread: SimulatorThread | undefined;
  onCrash((reason) => {
    thread?.stop();
    post({ kind: 'crashed', reason });
  });
  self.addEventListener('message', ({ data }: MessageEvent<ToWorker>) => {
    if (data.kind === 'plan') thread = new SimulatorThread(game, data.plan, data.posted);
    else thread?.handle(data, performance.now());
  });
  post({ kind: 'running' });
}

class SimulatorThread {
  private readonly simulator: LabSimulator;
  private readonly lateness: LatenessMeter;
  private readonly gauge: SpeedGauge | undefined;
  private readonly throttle = new Throttle((time) => this.sleep(time));
  private readonly takeTurn = inTurns(() => this.turn());
  /** Made at the first sleep: a page without shared memory is never throttled. */
  private neverSet: Int32Array | undefined;
  private readonly fixedWork = new ScoreLoop();
  private events: ClientEvent[] = [];
  private handled = 0;
  private freeSince = 0;
  /** The end of one unit is the start of the next, so that a turn reads the clock once for each. */
  private now = 0;
  private thaw: ReturnType<typeof setTimeout> | undefined;
  private isStopped = false;

  constructor(
    game: Game,
    private readonly plan: PlayerPlan,
    private readonly posted: Int32Array | undefined,
  ) {
    this.lateness = new LatenessMeter(plan.measured);
    this.gauge = plan.device.score ? new SpeedGauge() : undefined;
    this.simulator = new LabSimulator(game, plan, {
      now: () => this.now,
      spend: (work, startedAt, turnEndsAt) => this.spend(work, startedAt, turnEndsAt),
      emit: (event) => {
        this.events.push(event);
        if (event.kind === 'simulatorWindow') this.postEvents();
      },
      knowsCosts: true,
      ownsThread: true,
      gauge: this.gauge,
    });
    // So that the compiler has optimised it by the end.
    if (plan.device.slowdown > 1) this.fixedWork.run(200);
  }

  stop(): void {
    this.isStopped = true;
  }

  handle(message: Exclude<ToWorker, { kind: 'plan' }>, now: number): void {
    this.handled++;
    if (message.kind === 'inputs') {
      this.lateness.woke(Math.max(message.sentAt - timeOrigin, this.freeSince), now);
      for (const input of message.inputs) this.simulator.pump.receive(input);
      this.takeTurn();
    } else if (message.kind === 'start') {
      this.simulator.start(message.origin - timeOrigin);
      this.lateness.start(message.origin - timeOrigin);
    } else {
      this.stop();
      this.simulator.finish(now);
      this.postEvents();
      post({ kind: 'finished', lateness: this.lateness.summary(), trial: this.tryThrottle() });
    }
  }

  /** Works until it is idle, or until a message may wait. Returns whether work is left. */
  private turn(): boolean {
    if (this.isStopped) return false;
    let hasWork = this.batch();
    while (hasWork && this.posted && Atomics.load(this.posted, 0) === this.handled) hasWork = this.batch();
    const now = performance.now();
    this.freeSince = now;
    const thawAt = this.simulator.frozenUntil(now);
    if (thawAt !== undefined) {
      clearTimeout(this.thaw);
      this.thaw = setTimeout(this.takeTurn, Math.ceil(thawAt - now));
    }
    return hasWork;
  }

  /** Units that take the device about a turn's length. What they produce leaves once the device would have it. */
  private batch(): boolean {
    const { pump } = this.simulator;
    this.now = performance.now();
    const hasWork = pump.turn();
    // This is not timed: the thread that a message wakes often takes this one's core.
    if (pump.outputs.length > 0) post(pump.outputs.splice(0));
    if (hasWork) this.gauge?.probeIfDue(this.now);
    return hasWork;
  }

  private spend(work: Exclude<Work, 'idle'>, startedAt: number, turnEndsAt: number): boolean {
    const { simulator, throttle } = this;
    this.now = performance.now();
    const cost = this.now - startedAt;
    const prepaid = throttle.charge(simulator.throttleFor(work, cost, this.now));
    const isLast = work === 'publish' || this.now + throttle.owed >= turnEndsAt;
    simulator.account(work, startedAt, cost, prepaid + (isLast ? throttle.pay() : 0));
    return isLast;
  }

  /** After the match, when it costs the game nothing and the host is quiet. */
  private tryThrottle(): ThrottleTrial | undefined {
    const asked = slowdownOn(this.plan.device, this.gauge?.score);
    if (asked === 1) return undefined;
    // As before the start, the throttle holds and nothing is booked.
    this.simulator.start(Number.POSITIVE_INFINITY);
    const unit = (): void => this.fixedWork.run(1);
    const achieved = slowdownOfFixedWork(asked, unit, (units) => {
      // An earlier run's overshoot must not shorten this one.
      this.throttle.owed = 0;
      for (let left = units; left > 0; ) {
        this.now = performance.now();
        const turnEndsAt = this.now + TURN_LENGTH;
        do unit();
        while (!this.spend(--left > 0 ? 'hash' : 'publish', this.now, turnEndsAt));
      }
    });
    return { asked, achieved };
  }

  private postEvents(): void {
    post({ kind: 'events', text: JSON.stringify(this.events), hostScore: this.gauge?.score });
    this.events = [];
  }

  private sleep(time: number): number {
    this.neverSet ??= new Int32Array(new SharedArrayBuffer(4));
    const start = performance.now();
    Atomics.wait(this.neverSet, 0, 0, time);
    const now = performance.now();
    this.lateness.woke(start + time, now);
    return now - start;
  }
}
