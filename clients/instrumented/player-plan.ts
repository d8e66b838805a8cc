import type { ScriptLine } from '../../engine/internal.ts';

/** A device as a runner applies it. */
export interface Device {
  /** How many times longer all work takes: than on the host in a browser, than the cost model says in `sim`. */
  readonly slowdown: number;
  /** Of a device given by its score, less the CPU taken. In a browser its slowdown then follows the host's speed. */
  readonly score?: number;
  /** Each simulated step takes this many ms, whatever its work. */
  readonly stepCost: number | null;
  /** 0 turns frames off. */
  readonly frameRate: number;
  /** In ms. */
  readonly clockOffset: number;
  /** As a fraction: 0.001 is a clock that gains 1 ms a second. */
  readonly clockDrift: number;
}

export const UNTHROTTLED: Device = { slowdown: 1, stepCost: null, frameRate: 60, clockOffset: 0, clockDrift: 0 };

/** No throttle makes a host faster. */
export function slowdownOn({ slowdown, score }: Pick<Device, 'slowdown' | 'score'>, hostScore?: number): number {
  return score && hostScore ? Math.max(1, hostScore / score) : slowdown;
}

/** In ms of match time, which is 0 at the start of the warm-up. */
export interface Span {
  readonly from: number;
  readonly to: number;
}

/** One of the game's seeing bots. */
export interface BotPlan {
  readonly name: string;
  /** In ms, from seeing to issuing. */
  readonly reaction: number;
}

export function isSeeing(script: PlayerPlan['script']): script is BotPlan {
  return !Array.isArray(script);
}

/** What one lab client does in one match. It is plain JSON. */
export interface PlayerPlan {
  /** Its seat. Spectators are numbered on from the last seat. */
  readonly player: number;
  /** The match's seed. */
  readonly seed: number;
  readonly device: Device;
  readonly script: readonly ScriptLine[] | BotPlan;
  /** From the end of the warm-up to the end of the match. */
  readonly measured: Span;
  readonly freezes: readonly Span[];
  /** In match time. Without these it is there from the start, and to the end. */
  readonly joinAt?: number;
  readonly leaveAt?: number;
  /** As `connect` takes it, with the same default. */
  readonly patience?: number;
}
