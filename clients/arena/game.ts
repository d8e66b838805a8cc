import { defineGame, fixed, type StepContext } from 'zerolag-lab/engine';
import { drift, isAlive, obey, stepsIn } from './motion.ts';
import {
  commands,
  type Drone,
  declareWorld,
  droneId,
  FULL_HEALTH,
  HEIGHT,
  type Options,
  RADIUS,
  SECONDS,
  type Ship,
  type Shot,
  SPEED,
  shipId,
  shotId,
  WIDTH,
  type World,
} from './world.ts';

const DRONE_REACH = RADIUS.drone + RADIUS.shot;

export const game = defineGame({
  name: 'arena',
  options: { entities: 50 },
  commands,
  state: declareWorld,

  setup(world, { seed, players, options, stepRate }) {
    world.random.seed(seed);
    for (let player = 0; player < players; player++) spawnShip(world, world.ships.add() as Ship);
    for (let index = 0; index < options.entities; index++) spawnDrone(world, world.drones.add() as Drone, stepRate);
  },

  step(world, stepCommands, context) {
    for (let index = 0; index < stepCommands.length; index++) obey(world, stepCommands[index], context.stepRate);
    drift(world, 1, context.stepRate);
    if (world.shots.length > 0) settleShots(world, context);
    for (let index = 0; index < world.ships.length; index++) countDown(world, world.ships.at(index));
  },

  smooth(world, seconds, pending, { stepRate }) {
    for (const command of pending) obey(world, command, stepRate);
    if (seconds > 0) drift(world, seconds * stepRate, stepRate);
  },

  positions({ ships, shots, drones }, place) {
    for (let index = 0; index < ships.length; index++) {
      const ship = ships.at(index);
      if (isAlive(ship)) place(shipId(index, ship), ship.x, ship.y);
    }
    for (let index = 0; index < shots.length; index++) {
      const shot = shots.at(index);
      place(shotId(shot), shot.x, shot.y);
    }
    for (let index = 0; index < drones.length; index++) {
      const drone = drones.at(index);
      place(droneId(index, drone), drone.x, drone.y);
    }
  },
});

function spawnShip({ random }: World, ship: Ship): void {
  ship.x = random.between(WIDTH / 8, (7 * WIDTH) / 8);
  ship.y = random.between(HEIGHT / 8, (7 * HEIGHT) / 8);
  ship.health = FULL_HEALTH;
}

function spawnDrone({ random }: World, drone: Drone, stepRate: number): void {
  const speed = fixed.div(SPEED.drone, stepRate);
  drone.x = random.between(0, WIDTH);
  drone.y = random.between(0, HEIGHT);
  drone.vx = random.between(-speed, speed);
  drone.vy = random.between(-speed, speed);
}

function countDown(world: World, ship: Ship): void {
  if (ship.dash > 0) ship.dash--;
  if (ship.cooldown > 0) ship.cooldown--;
  if (ship.respawnIn > 0 && --ship.respawnIn === 0) spawnShip(world, ship);
}

function settleShots(world: World, context: StepContext<Options>): void {
  const near = dronesNearShots(world);
  for (let index = world.shots.length - 1; index >= 0; index--) {
    const shot = world.shots.at(index);
    const isSpent = isOutside(shot) || hitsShip(world, shot, context) || hitsDrone(world, near, shot, context.stepRate);
    if (isSpent) world.shots.swapRemove(index);
  }
}

/** The arena is cut into stripes of 32 units, each a bit. A stripe is wider than a hit's reach on both sides. */
function stripeAt(position: number): number {
  return 1 << (position >> 5);
}

/** Those in a column and a row that some shot touches: all that can be hit, and few others. */
function dronesNearShots({ shots, drones }: World): Drone[] {
  let columns = 0;
  let rows = 0;
  for (let index = 0; index < shots.length; index++) {
    const { x, y } = shots.at(index);
    columns |= stripeAt(x - DRONE_REACH) | stripeAt(x + DRONE_REACH);
    rows |= stripeAt(y - DRONE_REACH) | stripeAt(y + DRONE_REACH);
  }
  const near: Drone[] = [];
  for (let index = 0, count = drones.length; index < count; index++) {
    const drone = drones.at(index);
    if (columns & stripeAt(drone.x) && rows & stripeAt(drone.y)) near.push(drone);
  }
  return near;
}

function isOutside({ x, y }: Shot): boolean {
  return x < 0 || x > WIDTH || y < 0 || y > HEIGHT;
}

function isWithin(dx: number, dy: number, reach: number): boolean {
  return Math.abs(dx) < reach && Math.abs(dy) < reach && fixed.hypot(dx, dy) < reach;
}

function hitsShip({ ships }: World, shot: Shot, context: StepContext<Options>): boolean {
  for (let player = 0; player < ships.length; player++) {
    const ship = ships.at(player);
    if (player === shot.owner || !isAlive(ship) || ship.dash > 0) continue;
    if (!isWithin(ship.x - shot.x, ship.y - shot.y, RADIUS.ship + RADIUS.shot)) continue;
    context.emit(`hit:${shot.owner}:${shot.sequence}:${player}`);
    if (--ship.health > 0) return true;
    context.emit(`kill:${player}:${ship.deaths}`);
    ships.at(shot.owner).kills++;
    ship.deaths++;
    ship.respawnIn = stepsIn(SECONDS.respawn, context.stepRate);
    return true;
  }
  return false;
}

function hitsDrone(world: World, near: readonly Drone[], { x, y }: Shot, stepRate: number): boolean {
  for (const drone of near) {
    if (!isWithin(drone.x - x, drone.y - y, DRONE_REACH)) continue;
    drone.deaths++;
    spawnDrone(world, drone, stepRate);
    return true;
  }
  return false;
}
