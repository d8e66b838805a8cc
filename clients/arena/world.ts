import { command, type Declared, type StateOf, t } from 'zerolag-lab/engine';

export const WIDTH = 960;
export const HEIGHT = 600;
export const MAX_SHIPS = 8;
const MAX_DRONES = 20_000;
export const FULL_HEALTH = 5;
export const RADIUS = { ship: 14, shot: 3, drone: 5 } as const;
/** In units a second. */
export const SPEED = { ship: 180, dash: 420, shot: 640, drone: 70 } as const;
export const SECONDS = { dash: 0.4, cooldown: 3, respawn: 1.5 } as const;
/** Angles travel as a share of a turn. */
export const TURN = 256;

export type Options = { entities: number };

export const commands = {
  /** With `assist`, the angle counts from the line to the nearest opponent: that is how a bot aims unseen. */
  shoot: command({ angle: t.u8, assist: t.bool }, { channel: 'allCost', late: 'cancel' }),
  move: command({ angle: t.u8, moving: t.bool }, { channel: 'stateUpdate', late: 'executeLater' }),
  /** A dash, during which shots do no harm. */
  ability: command({}, { channel: 'reliable', late: 'executeLater' }),
};
export type Commands = typeof commands;

/** Velocities are in units a step. */
const body = { x: t.fixed, y: t.fixed, vx: t.fixed, vy: t.fixed };

/** `dash`, `cooldown` and `respawnIn` count steps down. A ship's velocity is only its direction. */
const ship = t.struct({
  ...body,
  present: t.bool,
  health: t.u8,
  dash: t.u16,
  cooldown: t.u16,
  respawnIn: t.u16,
  deaths: t.u16,
  kills: t.u16,
});
const shot = t.struct({ ...body, owner: t.u8, sequence: t.u32 });
const drone = t.struct({ ...body, deaths: t.u8 });

function world(entities: number) {
  return t.struct({
    random: t.random,
    ships: t.list(ship, MAX_SHIPS),
    shots: t.list(shot, 96),
    drones: t.list(drone, entities),
  });
}

export type World = StateOf<ReturnType<typeof world>>;
export type Ship = StateOf<typeof ship>;
export type Shot = StateOf<typeof shot>;
export type Drone = StateOf<typeof drone>;

export function declareWorld({ entities }: Options): Declared<World> {
  if (Number.isInteger(entities) && entities >= 0 && entities <= MAX_DRONES) return world(entities);
  throw new RangeError(`entities must be a whole number from 0 to ${MAX_DRONES}, not ${entities}`);
}

// An entity gets a new id when it respawns, so that the view does not glide it across the arena.
export function shipId(player: number, { deaths }: Ship): number {
  return player + MAX_SHIPS * (deaths % 8);
}

export function droneId(index: number, { deaths }: Drone): number {
  return 8 * MAX_SHIPS + index + MAX_DRONES * deaths;
}

export function shotId({ owner, sequence }: Shot): number {
  return -1 - owner - MAX_SHIPS * sequence;
}
