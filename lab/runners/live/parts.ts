// The parts of a live match. Each is a plain object whose methods take and give plain data, so that it can be in another
// process or a container. Points in time are in ms since the epoch, by the clock of the parts' place.
import type { Address, LinkAchieved, LinkKind, LinkPlan } from '../../../netem/index.ts';
import type { TransportName } from '../../plan/match-plan.ts';

interface Part<Report> {
  /** Rejects if the part dies or its game throws, and never resolves. */
  failure(): Promise<never>;
  /** Called once the links are lifted. Waits until the part has played to the end. */
  finished(): Promise<void>;
  report(): Promise<Report>;
  close(): Promise<void>;
}

export interface Server<Report = unknown> extends Part<Report> {
  /** Waits until it listens. Gives where the player's link leads, and what lets the player in: a token or a URL. */
  admit(player: number, transport: TransportName): Promise<{ readonly to: Address; readonly ticket: string }>;
  /** Called once players have joined. Gives the origin, which is when match time is 0. */
  start(): Promise<number>;
}

export interface Player<Report = unknown> extends Part<Report> {
  /** Over a link that is still perfect: under loss, WebRTC takes many seconds to connect. */
  connect(): Promise<void>;
  /** Over the impaired link, so that clocks synchronise as they would for real. */
  join(): Promise<void>;
  start(origin: number): Promise<void>;
}

export interface LinkRequest {
  readonly player: number;
  readonly plan: LinkPlan;
  readonly kind: LinkKind;
  readonly to: Address;
  /** Beside datagrams, the link also carries a stream to here. */
  readonly fallback?: Address | undefined;
  /** Where it listens, for a player on another machine. */
  readonly host?: string | undefined;
}

/** It is perfect until `impair`, and again after `lift`. */
export interface Link {
  /** Where the player connects. */
  readonly address: Address;
  /** The same for the stream, if the request had a `fallback`. */
  readonly fallback?: Address | undefined;
  impair(): Promise<void>;
  start(origin: number): Promise<void>;
  lift(): Promise<void>;
  achieved(): Promise<LinkAchieved>;
  close(): Promise<void>;
}

/** Opens parts of one kind, match after match, and holds what they share, such as a browser. */
export interface Supplier<Request = never, Opened = unknown> {
  open(request: Request): Promise<Opened>;
  close(): Promise<void>;
}

export interface PlayerSupplier<Request = never, Opened = unknown> extends Supplier<Request, Opened> {
  /** `score` is the speed of the CPU that its players get, on the scale of device profiles. */
  describe(): Promise<{ readonly score: number; readonly browser?: string }>;
}

export type LinkSupplier = Pick<Supplier<LinkRequest, Link>, 'open'>;
