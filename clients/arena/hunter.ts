import type { Bot } from 'zerolag-lab/engine';
import { angleOf, MOVE_PERIOD, SHOT_PERIOD } from './control.ts';
import { isAlive } from './motion.ts';
import {
  type Commands,
  HEIGHT,
  type Options,
  RADIUS,
  type Ship,
  type Shot,
  SPEED,
  WIDTH,
  type World,
} from './world.ts';

interface Vector {
  readonly x: number;
  readonly y: number;
}

interface Threat {
  readonly seconds: number;
  readonly escape: Vector;
}

/** The distance that it keeps from its opponent, and from a wall. */
const RANGE = 210;
const MARGIN = 60;
/** A shot that would pass nearer than this is dodged. */
const BERTH = RADIUS.ship + RADIUS.shot + 6;
/** After each turn, it has one chance in this many to watch only its target, as a person would, and not the shots. */
const LAPSE = 3;
/** It circles its opponent, and turns round after a time in this range of ms. */
const CIRCLING = { least: 400, most: 1400 };

const lengthOf = ({ x, y }: Vector): number => Math.sqrt(x * x + y * y);
const between = (from: Vector, to: Vector): Vector => ({ x: to.x - from.x, y: to.y - from.y });

/** Where a ship will be if it holds its course. */
function after(seconds: number, { x, y, vx, vy, dash }: Ship): Vector {
  const reach = seconds * (dash > 0 ? SPEED.dash : SPEED.ship);
  return { x: x + vx * reach, y: y + vy * reach };
}

function nearestOpponent({ ships }: World, player: number): Ship | undefined {
  const distance = (ship: Ship): number => lengthOf(between(ships.at(player), ship));
  return [...ships]
    .filter((ship, index) => index !== player && isAlive(ship))
    .sort((a, b) => distance(a) - distance(b))[0];
}

/** The way to where the target will be when a shot, fired in `delay` seconds, gets there. */
function lead(own: Ship, target: Ship, delay: number): Vector {
  const from = after(delay, own);
  let way = between(from, target);
  for (let guess = 0; guess < 3; guess++) way = between(from, after(delay + lengthOf(way) / SPEED.shot, target));
  return way;
}

/** Round the target in the sense of `turn`, at its range, and clear of the walls. */
function circle(own: Ship, target: Ship, turn: number): Vector {
  const way = between(own, target);
  const distance = Math.max(1, lengthOf(way));
  const closing = Math.min(1, (distance - RANGE) / 100);
  const inwards = (place: number, wall: number): number => Number(place < MARGIN) - Number(place > wall - MARGIN);
  return {
    x: (closing * way.x - turn * way.y) / distance + inwards(own.x, WIDTH),
    y: (closing * way.y + turn * way.x) / distance + inwards(own.y, HEIGHT),
  };
}

/** A shot that will hit a ship on this course: in how many seconds, and the way out of its path. */
function threatOf(shot: Shot, from: Vector, course: Vector, delay: number, stepRate: number): Threat[] {
  const pace = SPEED.ship / Math.max(lengthOf(course), 1e-6);
  const velocity = { x: shot.vx * stepRate, y: shot.vy * stepRate };
  const gap = between({ x: shot.x + velocity.x * delay, y: shot.y + velocity.y * delay }, from);
  const closing = { x: velocity.x - course.x * pace, y: velocity.y - course.y * pace };
  const seconds = (gap.x * closing.x + gap.y * closing.y) / (closing.x * closing.x + closing.y * closing.y);
  const miss = lengthOf({ x: gap.x - closing.x * seconds, y: gap.y - closing.y * seconds });
  const side = Math.sign(velocity.x * gap.y - velocity.y * gap.x) || 1;
  return seconds < 0 || miss > BERTH ? [] : [{ seconds, escape: { x: -side * velocity.y, y: side * velocity.x } }];
}

/** Circles the nearest opponent, leads its shots, steps out of the path of theirs, and dashes when it is too late to. */
export const hunter: Bot<World, Commands, Options> = ({ player, stepRate, reaction, random }) => {
  const delay = reaction / 1000;
  let [turn, turnsAt, movedAt, shotAt, heading] = [1, 0, 0, -random.int(SHOT_PERIOD), -1];
  let isWatchful = true;
  return ({ state }, issue, now) => {
    const own = state.ships.at(player);
    const target = nearestOpponent(state, player);
    if (!isAlive(own) || !target) return;
    if (now >= turnsAt) {
      turn = random.int(2) === 0 ? 1 : -1;
      isWatchful = random.int(LAPSE) > 0;
      turnsAt = now + random.between(CIRCLING.least, CIRCLING.most);
    }
    let course = circle(own, target, turn);
    const [threat] = [...state.shots]
      .filter(({ owner }) => isWatchful && owner !== player)
      .flatMap((shot) => threatOf(shot, after(delay, own), course, delay, stepRate))
      .sort((one, other) => one.seconds - other.seconds);
    if (threat) {
      course = threat.escape;
      if (threat.seconds < BERTH / SPEED.ship && own.cooldown === 0) issue('ability', {});
    }
    if ((threat && heading !== angleOf(course.x, course.y)) || now - movedAt >= MOVE_PERIOD) {
      [heading, movedAt] = [angleOf(course.x, course.y), now];
      issue('move', { angle: heading, moving: true });
    }
    if (now - shotAt >= SHOT_PERIOD) {
      const aim = lead(own, target, delay);
      shotAt = now;
      issue('shoot', { angle: angleOf(aim.x, aim.y), assist: false });
    }
  };
};
