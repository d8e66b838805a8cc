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
    for (let index = world.shots.length - 1; index >= 0; index--) {
      const shot = world.shots.at(index);
      const isSpent = isOutside(shot) || hitsShip(world, shot, context) || hitsDrone(world, shot, context.stepRate);
      if (isSpent) world.shots.swapRemove(index);
    }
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

function hitsDrone(world: World, { x, y }: Shot, stepRate: number): boolean {
  const { drones } = world;
  for (let index = 0; index < drones.length; index++) {
    const drone = drones.at(index);
    if (!isWithin(drone.x - x, drone.y - y, RADIUS.drone + RADIUS.shot)) continue;
    drone.deaths++;
    spawnDrone(world, drone, stepRate);
    return true;
  }
  return false;
}
