import { expect, test } from 'vitest';
import { LiveModel, matchSettings } from '../../engine/internal.ts';
import { game } from './game.ts';
import { FULL_HEALTH, HEIGHT, RADIUS, SPEED, TURN, WIDTH } from './world.ts';

const [EAST, SOUTH, WEST] = [0, TURN / 4, TURN / 2];

/** A match in which all have joined. The first two ships stand on one line, 200 units apart. */
function match({ players = 2, entities = 0, stepRate = 60, seed = 1 } = {}) {
  const effects = [];
  const settings = matchSettings({ players, stepRate, seed, options: { entities } });
  const model = new LiveModel(game, settings, (key) => effects.push(key));
  const { ships, shots, drones } = model.state;
  let [due, sequence] = [[], 0];
  const issue = (player, type, args = {}) => void due.push({ type, args, player, sequence: sequence++, step: 0 });
  const play = (seconds) => {
    for (let left = Math.round(seconds * stepRate); left > 0; left--, due = []) model.advance(due);
  };
  for (let player = 0; player < players; player++) issue(player, 'join');
  const [first, second] = ships;
  Object.assign(first, { x: 300, y: 300 });
  Object.assign(second, { x: 500, y: 300 });
  const shoot = (player = 0, angle = EAST, assist = false) => issue(player, 'shoot', { angle, assist });
  return { model, ships, shots, drones, first, second, effects, issue, play, shoot };
}

test.each([30, 60, 144])('a ship flies at its speed until it is told to stop, at %i steps a second', (stepRate) => {
  const { first, issue, play } = match({ stepRate });
  issue(0, 'move', { angle: SOUTH, moving: true });
  play(1);
  issue(0, 'move', { angle: SOUTH, moving: false });
  play(1);
  expect(first.x).toBeCloseTo(300, 1);
  expect(first.y).toBeCloseTo(300 + SPEED.ship, 1);
});

test('a wall stops a ship', () => {
  const { first, issue, play } = match();
  issue(0, 'move', { angle: WEST, moving: true });
  play(3);
  expect(first.x).toBe(RADIUS.ship);
});

test('a shot that hits takes one health, is announced once and is spent', () => {
  const { first, second, shots, effects, play, shoot } = match();
  shoot();
  play(0.25);
  expect([second.health, shots.length]).toEqual([FULL_HEALTH, 1]);
  play(0.1);
  expect([first.health, second.health, shots.length]).toEqual([FULL_HEALTH, FULL_HEALTH - 1, 0]);
  expect(effects).toEqual(['hit:0:2:1']);
});

test('a shot that misses leaves the arena, and one with assist turns to the nearest opponent', () => {
  const { second, shots, play, shoot } = match();
  second.y = 100;
  shoot();
  play(2);
  expect([second.health, shots.length]).toEqual([FULL_HEALTH, 0]);
  shoot(0, 0, true);
  play(1);
  expect(second.health).toBe(FULL_HEALTH - 1);
});

test('the last hit kills; the dead can neither shoot nor be hit, and respawn after 1.5 s', () => {
  const { first, second, shots, effects, play, shoot } = match();
  for (let shot = 0; shot < FULL_HEALTH + 2; shot++) shoot();
  while (second.health > 0) play(1 / 60);
  expect([first.kills, second.deaths]).toEqual([1, 1]);
  expect(effects.map((key) => key.split(':')[0])).toEqual([...Array(FULL_HEALTH).fill('hit'), 'kill']);
  shoot(1, WEST);
  play(1.4);
  expect([first.health, second.health, shots.length]).toEqual([FULL_HEALTH, 0, 0]);
  play(0.1);
  expect(second.health).toBe(FULL_HEALTH);
  expect(second.x).not.toBe(500);
});

test('a dash is fast for 0.4 s, and cannot be repeated for 3 s', () => {
  const { first, issue, play } = match();
  issue(0, 'move', { angle: EAST, moving: true });
  issue(0, 'ability');
  play(0.5);
  expect(first.x).toBeCloseTo(300 + 0.4 * SPEED.dash + 0.1 * SPEED.ship, 1);
  play(2.4);
  issue(0, 'ability');
  play(0.1);
  expect(first.dash).toBe(0);
  issue(0, 'ability');
  play(0.1);
  expect(first.dash).toBeGreaterThan(0);
});

test.each(['ability', 'leave'])('a shot passes through a ship after its %s', (type) => {
  const { second, effects, issue, play, shoot } = match();
  shoot();
  issue(1, type);
  play(1);
  expect([second.health, effects]).toEqual([FULL_HEALTH, []]);
});

test('drones move, and stay in the arena', () => {
  const { drones, play } = match({ entities: 200 });
  const before = [...drones].map(({ x }) => x);
  play(30);
  expect([...drones].filter(({ x }, index) => x !== before[index])).toHaveLength(200);
  expect([...drones].filter(({ x, y }) => x < 0 || x > WIDTH || y < 0 || y > HEIGHT)).toEqual([]);
});

test('a drone takes a shot that was meant for a ship, and comes back elsewhere', () => {
  const { second, drones, play, shoot } = match({ entities: 1 });
  Object.assign(drones.at(0), { x: 400, y: 300, vx: 0, vy: 0 });
  shoot();
  play(1);
  expect([second.health, drones.at(0).deaths]).toEqual([FULL_HEALTH, 1]);
  expect(drones.at(0).x).not.toBe(400);
});

test.each([-1, 1.5, 20_001])('%d entities are refused', (entities) => {
  expect(() => match({ entities })).toThrow(/entities must be a whole number/);
});

test('in a brawl of eight, kills equal deaths, ids and effects are distinct, and the seed decides all', () => {
  const brawl = (seed) => {
    const { model, ships, effects, play, shoot } = match({ players: 8, entities: 20, seed });
    for (let round = 0; round < 200; round++) {
      for (let player = 0; player < 8; player++) shoot(player, 0, true);
      play(0.1);
      const ids = [];
      model.positions((id) => ids.push(id));
      expect(new Set(ids).size).toBe(ids.length);
    }
    const total = (field) => [...ships].reduce((sum, ship) => sum + ship[field], 0);
    expect([...ships].filter(({ deaths }) => deaths > 0)).toHaveLength(8);
    expect(total('kills')).toBe(total('deaths'));
    expect(new Set(effects).size).toBe(effects.length);
    return model.hash();
  };
  expect(brawl(1)).toBe(brawl(1));
  expect(brawl(1)).not.toBe(brawl(2));
});
