import {
  Authority,
  type AuthorityEvent,
  GameError,
  type GameModule,
  lastSealTime,
  matchRules,
  optionsOf,
} from '../../../engine/internal.ts';
import { describeGameError } from '../../plan/games/index.ts';
import { everyoneIn, latecomersIn, type MatchPlan } from '../../plan/match-plan.ts';
import type { MatchRecord } from '../runner.ts';
import { VirtualDevice } from './device.ts';
import { type SimulatedPacket, VirtualNetwork } from './network.ts';
import { VirtualSocket } from './socket.ts';

/** In virtual ms. */
const START_DEADLINE = 120_000;
const DRAIN_DEADLINE = 120_000;

/** Plays one match in virtual time. The same plan gives the same record on any host. */
export function simulateMatch(
  plan: MatchPlan,
  module: GameModule,
  onPacket?: (packet: SimulatedPacket) => void,
): MatchRecord {
  const packets: SimulatedPacket[] = [];
  const match = new VirtualMatch(plan, module, onPacket && ((packet) => packets.push(packet)));
  const record = match.play();
  for (const { sentAt, arrivedAt, ...packet } of packets) {
    const { origin } = match;
    onPacket?.({ ...packet, sentAt: sentAt - origin, arrivedAt: arrivedAt === null ? null : arrivedAt - origin });
  }
  return record;
}

class VirtualMatch {
  origin = 0;
  private now = 0;
  private hasStarted = false;
  private readonly relayEvents: AuthorityEvent[] = [];
  private readonly network: VirtualNetwork;
  private devices: VirtualDevice[] = [];
  /** What the authority knows each device by. */
  private addresses: number[] = [];

  constructor(
    private readonly plan: MatchPlan,
    private readonly module: GameModule,
    onPacket?: (packet: SimulatedPacket) => void,
  ) {
    this.network = new VirtualNetwork(plan, onPacket);
  }

  play(): MatchRecord {
    const failure = this.playToEnd();
    const { origin } = this;
    return {
      failure,
      disturbances: [],
      relay: this.relayEvents.map((event) =>
        event.kind === 'started' ? { ...event, at: event.at - origin, origin: 0 } : { ...event, at: event.at - origin },
      ),
      players: this.devices.map((device, player) => ({
        record: device.finish(this.now),
        events: device.events,
        link: this.network.achieved(player),
      })),
    };
  }

  /** Returns why it could not. */
  private playToEnd(): string | null {
    try {
      this.devices = this.openDevices();
      const authority = this.openAuthority();
      const failure = this.startAndDrain(authority);
      for (const holder of [authority, ...this.devices]) holder.release();
      return failure;
    } catch (error) {
      const reason = describeGameError(error as Error);
      return error instanceof GameError ? reason : `a client threw: ${reason}`;
    }
  }

  private startAndDrain(authority: Authority): string | null {
    const firstOut = (): number => this.devices.findIndex(({ player }) => player.error);
    this.runUntil(authority, START_DEADLINE, () => this.hasStarted || firstOut() >= 0);
    if (!this.hasStarted) {
      const error = this.devices[firstOut()]?.player.error;
      const how = error ? `(player ${firstOut()}: ${error.message})` : `within ${START_DEADLINE / 1000} s`;
      return `the match did not start ${how}: a link lets too little through`;
    }
    const drainsAt = this.origin + lastSealTime(this.plan.settings);
    const allClosed = (): boolean => authority.isOver && this.devices.every(({ player }) => player.isEnded);
    this.runUntil(authority, drainsAt, allClosed);
    this.network.lift(this.now);
    this.runUntil(authority, drainsAt + DRAIN_DEADLINE, allClosed);
    return allClosed() ? null : `the drain did not end within ${DRAIN_DEADLINE / 1000} s`;
  }

  private openDevices(): VirtualDevice[] {
    const { module, plan } = this;
    const costs = module.costs?.(optionsOf(module.game, plan.settings.options), plan.settings.players);
    return everyoneIn(plan).map(
      ({ client }, player) =>
        new VirtualDevice(module, client, costs, new VirtualSocket(this.network, player, plan.transport)),
    );
  }

  private openAuthority(): Authority {
    const { settings, relaySimulates } = this.plan;
    const { game } = this.module;
    const openness = latecomersIn(this.plan);
    const authority = new Authority(
      {
        settings,
        rules: matchRules(game, settings),
        reference: relaySimulates ? game : undefined,
        openness,
        send: (address, bytes) => this.network.send(this.addresses.indexOf(address), 'down', bytes, this.now),
        onEvent: (event) => {
          this.relayEvents.push(event);
          if (event.kind === 'started') this.start(event.origin);
        },
      },
      0,
    );
    for (const seat of openness.emptySeats) authority.admitPlayer(seat);
    this.addresses = this.devices.map((_, index) => (index < settings.players ? index : authority.admitSpectator(0)));
    return authority;
  }

  private start(origin: number): void {
    this.origin = origin;
    this.hasStarted = true;
    this.network.start(origin);
    for (const device of this.devices) device.start(origin);
  }

  /** Jumps from each wake-up to the next. */
  private runUntil(authority: Authority, deadline: number, isDone: () => boolean): void {
    const { network, devices } = this;
    while (!isDone()) {
      let device = devices[0];
      let othersAt = Number.POSITIVE_INFINITY;
      for (let index = 1; index < devices.length; index++) {
        const other = devices[index];
        othersAt = Math.min(othersAt, Math.max(other.nextWakeAt, device.nextWakeAt));
        if (other.nextWakeAt < device.nextWakeAt) device = other;
      }
      const arrivalAt = network.nextArrivalAt;
      const outsideAt = Math.min(arrivalAt, network.nextReleaseAt, authority.nextWakeAt, othersAt);
      const next = Math.min(outsideAt, device.nextWakeAt);
      this.now = Math.max(this.now, Math.min(next, deadline));
      if (next > deadline) return;
      if (next === arrivalAt) {
        const { side, player, bytes } = network.takeArrival();
        if (side === 'up') authority.handlePacket(this.addresses[player], bytes, this.now);
        else devices[player].handlePacket(bytes, this.now);
      } else if (next === device.nextWakeAt) device.wake(this.now, Math.min(outsideAt, deadline));
      else if (next === network.nextReleaseAt) network.release(this.now);
      else authority.handleTimer(this.now);
    }
  }
}
