import { GameError, type GameModule, type Scene } from '../../../engine/internal.ts';
import { webRtcTransport, webSocketTransport } from '../../browser/transports.ts';
import { Alarm } from '../../core/clock.ts';
import { RefusedError, type Route, routeOf, routesFor, type Transport } from '../../core/transport.ts';
import type { ClientEvent } from '../events.ts';
import { LabPlayer } from '../lab-player.ts';
import { LatenessMeter } from './lateness.ts';
import type { PageReport, PlayerNotice, PlayerOrder, PlayerSetUp } from './messages.ts';
import { FramePacer } from './pacing.ts';
import { WorkerLine } from './worker-line.ts';

/** Safari lacks it. Unlike `setTimeout`, it does not hold a repeated timer back by 4 ms. */
declare const scheduler: { postTask(task: () => void, options: { delay: number; priority: string }): Promise<void> };

/** Events leave in batches, so that a page that dies has handed most of them over. */
const EVENTS_PER_NOTICE = 1000;

const TIMER_FLOOR = 4;

/** Returns the id of a timer that can be cleared. A timer costs less, so a task stands in only for the shortest. */
function callAfter(task: () => void, delay: number): ReturnType<typeof setTimeout> | undefined {
  if (delay >= TIMER_FLOOR || typeof scheduler === 'undefined') return setTimeout(task, delay);
  scheduler.postTask(task, { delay, priority: 'user-blocking' });
  return undefined;
}

/** Gives the lab's player real time, a real transport, a Worker and frames, and times all that it does. */
export class PageThread {
  readonly running: Promise<void>;
  private readonly player: LabPlayer;
  private readonly worker: WorkerLine;
  private readonly timers: LatenessMeter;
  private readonly frames: LatenessMeter;
  private events: ClientEvent[] = [];
  private takeAnswer: ((answer: Extract<PlayerOrder, { kind: 'answer' }>) => void) | undefined;
  private readonly alarm = new Alarm((dueAt) => this.wake(dueAt), callAfter);
  /** A wake-up that had to wait for the client's own work is not the host's fault. */
  private freeSince = 0;
  private hasConnected = false;
  private isStopped = false;

  constructor(
    private readonly module: GameModule,
    private readonly setUp: PlayerSetUp,
    private readonly notify: (notice: PlayerNotice) => void,
    /** Draws for a person, in place of the canvas that nobody sees. */
    private readonly show?: (scene: Scene<unknown>, now: number) => void,
  ) {
    const { plan, token } = setUp;
    this.timers = new LatenessMeter(plan.measured);
    this.frames = new LatenessMeter(plan.measured);
    this.worker = new WorkerLine(plan, {
      onOutputs: (outputs) =>
        this.drive((now) => {
          for (const output of outputs) this.player.handleSimulator(output, now);
        }),
      onEvents: (events) => this.events.push(...events),
      onCrash: (reason) => this.crash(reason),
    });
    this.player = new LabPlayer(module, plan, {
      token,
      routes: routesFor(setUp.transport, (name) => this.route(name)),
      now: () => performance.now(),
      clock: (work) => this.drive(work),
      toSimulator: (input) => this.worker.add(input),
      emit: (event) => this.events.push(event),
      knowsCosts: true,
    });
    this.running = this.worker.running.then((runs) => void (runs && this.drive((now) => this.player.open(now))));
  }

  obey(order: PlayerOrder): void {
    if (order.kind === 'answer') this.takeAnswer?.(order);
    else if (order.kind === 'join') this.drive(() => this.player.join());
    else this.start(order.origin);
  }

  /** Call it from `show`, whose work is booked as the frame's. */
  issue(command: string, args: unknown): void {
    this.player.issue(command, args, performance.now());
  }

  /** The events that no notice has carried yet. */
  takeEvents(): ClientEvent[] {
    return this.events.splice(0);
  }

  /** For a page that stays open: stops both threads and lets go of the connection. */
  close(): void {
    this.finish();
    this.player.close();
  }

  crash(reason: string): void {
    this.isStopped = true;
    this.notify({ kind: 'crashed', reason });
  }

  async finish(): Promise<PageReport> {
    this.isStopped = true;
    const record = this.player.finish(performance.now());
    const last = await this.worker.finish();
    const simulator = last?.lateness ?? null;
    const lateness = { timers: this.timers.summary(), frames: this.frames.summary(), simulator };
    return { events: this.events, record: { ...record, throttleTrial: last?.trial }, lateness };
  }

  private route(name: 'webrtc' | 'websocket'): Route {
    const { address, fallback: { host, port } = address } = this.setUp;
    const url = `ws://${host.includes(':') ? `[${host}]` : host}:${port}`;
    const transport = name === 'webrtc' ? this.webRtc() : webSocketTransport(url);
    return routeOf(name, async (listener, signal) => {
      const connection = await transport(listener, signal);
      if (!this.hasConnected) this.notify({ kind: 'connected' });
      this.hasConnected = true;
      return connection;
    });
  }

  private webRtc(): Transport {
    return webRtcTransport(
      (sdp) =>
        new Promise((resolve, reject) => {
          this.takeAnswer = ({ sdp: answer, refusal }) => {
            if (answer !== null) resolve(answer);
            else reject(refusal ? new RefusedError(refusal) : new Error('the relay could not be reached'));
          };
          this.notify({ kind: 'offer', sdp });
        }),
    );
  }

  private start(epochOrigin: number): void {
    const origin = epochOrigin - performance.timeOrigin;
    this.worker.start(epochOrigin);
    this.timers.start(origin);
    this.frames.start(origin);
    this.drive(() => this.player.start(origin));
    if (this.setUp.plan.device.frameRate > 0) this.runFrames();
  }

  /** Runs one piece of the session's work, and then whatever it leads to. */
  private drive(act: (now: number) => void): void {
    if (this.isStopped) return;
    const start = performance.now();
    act(start);
    this.book('network', start);
    this.alarm.set(this.player.nextWakeAt);
    if (this.events.length >= EVENTS_PER_NOTICE) this.notify({ kind: 'events', events: this.events.splice(0) });
    if (!this.player.isEnded) return;
    this.isStopped = true;
    const { error } = this.player;
    // A player who is lost in mid-match is a result. One who never got in is a fault of the set-up.
    if (!error || this.player.hasStarted) this.notify({ kind: 'finished', reason: error?.message });
    else this.crash(this.hasConnected ? error.message : `it could not connect: ${error.message}`);
  }

  private wake(dueAt: number): void {
    this.drive((now) => {
      this.timers.woke(Math.max(dueAt, this.freeSince), now);
      this.player.handleTimer(now);
    });
  }

  private runFrames(): void {
    const pacer = new FramePacer(this.setUp.plan.device);
    // The canvas is not in the document: the page's thread does its part of the drawing, and the host's cores are
    // spared the rest, which a device leaves to its GPU.
    const canvas = Object.assign(document.createElement('canvas'), { width: 640, height: 360 }).getContext('2d');
    const ask = (dueAt: number): void => {
      const onRefresh = (time: number): void => {
        if (this.isStopped) return;
        const now = performance.now();
        this.frames.woke(Math.max(dueAt, this.freeSince), now);
        if (pacer.isDue(now)) this.frame(pacer, canvas, now);
        ask(Math.max(time + pacer.refresh, this.freeSince));
      };
      if (pacer.needsTimer) callAfter(() => onRefresh(dueAt), Math.max(0, Math.ceil(dueAt - performance.now())));
      else requestAnimationFrame(onRefresh);
    };
    ask(performance.now());
  }

  private frame(pacer: FramePacer, canvas: CanvasRenderingContext2D | null, start: number): void {
    if (!this.player.frame(start)) return;
    const scene = this.player.scene();
    try {
      if (scene && this.show) this.show(scene, start);
      else if (canvas && scene) this.module.draw?.(canvas, scene);
    } catch (error) {
      throw new GameError(this.player.client.view?.step ?? 0, this.setUp.plan.seed, error);
    }
    pacer.drew(start, this.book('view', start), this.worker.hostScore);
    // A bot's command may now be the next thing that is due.
    this.alarm.set(this.player.nextWakeAt);
  }

  /** Books the work since `start` and returns its cost. Waking the Worker comes after, since it may take this core. */
  private book(phase: 'network' | 'view', start: number): number {
    this.freeSince = performance.now();
    const cost = this.freeSince - start;
    this.player.account(phase, cost);
    this.worker.flush(this.freeSince);
    return cost;
  }
}
