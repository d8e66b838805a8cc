import { type Command, fixed } from 'zerolag-lab/engine';
import { type Commands, HEIGHT, RADIUS, SECONDS, type Ship, SPEED, TURN, WIDTH, type World } from './world.ts';

// What both the step and the view's smooth update do.

export function stepsIn(seconds: number, stepRate: number): number {
  return Math.ceil(seconds * stepRate);
}

export function isAlive(ship: Ship): boolean {
  return ship.present && ship.health > 0;
}

export function obey(world: World, command: Command<Commands>, stepRate: number): void {
  const ship = world.ships.at(command.player);
  switch (command.type) {
    case 'join':
    case 'leave':
      ship.present = command.type === 'join';
      // Whoever takes the seat next should not find the ship under way.
      if (command.type === 'leave' && command.args.reason === 'quit') ship.vx = ship.vy = 0;
      break;
    case 'move':
      ship.vx = command.args.moving ? fixed.cos(radians(command.args.angle)) : 0;
      ship.vy = command.args.moving ? fixed.sin(radians(command.args.angle)) : 0;
      break;
    case 'shoot':
      if (isAlive(ship)) fire(world, command, stepRate);
      break;
    case 'ability':
      if (!isAlive(ship) || ship.cooldown > 0) break;
      ship.dash = stepsIn(SECONDS.dash, stepRate);
      ship.cooldown = stepsIn(SECONDS.cooldown, stepRate);
      break;
  }
}

/** Moves everything on by a number of steps: one in the simulation, any fraction in the view. */
export function drift(world: World, steps: number, stepRate: number): void {
  for (let index = 0; index < DRIFTS.length; index++) DRIFTS[index](world, steps, stepRate);
}

/** V8 inlines only so many accessors into one function. Called from a table, each of these is compiled by itself. */
const DRIFTS = [driftShips, driftShots, driftDrones];

function driftShips({ ships }: World, steps: number, stepRate: number): void {
  for (let index = 0; index < ships.length; index++) {
    const ship = ships.at(index);
    if (!isAlive(ship)) continue;
    const reach = fixed.div(ship.dash > 0 ? SPEED.dash : SPEED.ship, stepRate);
    ship.x = fixed.clamp(ship.x + fixed.mul(ship.vx, reach) * steps, RADIUS.ship, WIDTH - RADIUS.ship);
    ship.y = fixed.clamp(ship.y + fixed.mul(ship.vy, reach) * steps, RADIUS.ship, HEIGHT - RADIUS.ship);
  }
}

function driftShots({ shots }: World, steps: number): void {
  for (let index = 0; index < shots.length; index++) {
    const shot = shots.at(index);
    shot.x += shot.vx * steps;
    shot.y += shot.vy * steps;
  }
}

function driftDrones({ drones }: World, steps: number): void {
  for (let index = 0, count = drones.length; index < count; index++) {
    const drone = drones.at(index);
    const x = drone.x + drone.vx * steps;
    const y = drone.y + drone.vy * steps;
    if (x < 0 || x > WIDTH) drone.vx = -drone.vx;
    if (y < 0 || y > HEIGHT) drone.vy = -drone.vy;
    drone.x = reflect(x, WIDTH);
    drone.y = reflect(y, HEIGHT);
  }
}

function reflect(position: number, wall: number): number {
  if (position < 0) return -position;
  return position > wall ? 2 * wall - position : position;
}

function radians(angle: number): number {
  return fixed.mul(angle / TURN, fixed.TAU);
}

function fire(world: World, { player, sequence, args }: Command<Commands> & { type: 'shoot' }, stepRate: number): void {
  const ship = world.ships.at(player);
  const shot = world.shots.add();
  if (!shot) return;
  const angle = radians(args.angle) + (args.assist ? bearingOfNearest(world, player) : 0);
  const speed = fixed.div(SPEED.shot, stepRate);
  shot.owner = player;
  shot.sequence = sequence;
  shot.x = ship.x;
  shot.y = ship.y;
  shot.vx = fixed.mul(fixed.cos(angle), speed);
  shot.vy = fixed.mul(fixed.sin(angle), speed);
}

function bearingOfNearest({ ships }: World, player: number): number {
  const ship = ships.at(player);
  let nearest = Number.POSITIVE_INFINITY;
  let bearing = 0;
  for (let index = 0; index < ships.length; index++) {
    const other = ships.at(index);
    if (index === player || !isAlive(other)) continue;
    const distance = fixed.hypot(other.x - ship.x, other.y - ship.y);
    if (distance >= nearest) continue;
    nearest = distance;
    bearing = fixed.atan2(other.y - ship.y, other.x - ship.x);
  }
  return bearing;
}
