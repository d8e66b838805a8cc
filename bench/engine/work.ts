// The work that every contestant does: entities of 8 fields, and a remote command every step that comes 6 steps late.
export const LATE = 6;
/** The default timeout, and half the round trip that makes a command 6 steps late. */
export const SEAL_LAG = 12 + LATE / 2;
export const FIELDS = 8;
export const SIZE = 1 << 20;

export interface Contestant {
  /** Plays this many more steps of the match. */
  play(steps: number): void;
  /** The fields of all entities, to prove that all contestants did the same work. */
  fields(): number[];
}

/** x, y, vx, vy, health, heat, age, team. */
export function initialFields(index: number): number[] {
  return [
    (index * 7919) % SIZE,
    (index * 104_729) % SIZE,
    (index % 201) - 100,
    (index % 163) - 81,
    100,
    0,
    0,
    index & 1,
  ];
}

/** Never 0 and never the last one again, so that a predicted input is always wrong. */
export function pushAt(step: number): number {
  return 1 + (step % 250);
}

export type Entity = Record<'x' | 'y' | 'vx' | 'vy' | 'health' | 'heat' | 'age' | 'team', number>;

export function initialObjects(entities: number): Entity[] {
  return Array.from({ length: entities }, (_, index) => {
    const [x, y, vx, vy, health, heat, age, team] = initialFields(index);
    return { x, y, vx, vy, health, heat, age, team };
  });
}

export function stepObjects(all: Entity[], push: number): void {
  if (push > 0) all[push % all.length].heat += push;
  for (const entity of all) {
    entity.x += entity.vx;
    entity.y += entity.vy;
    if (entity.x < 0 || entity.x > SIZE) entity.vx = -entity.vx | 0;
    if (entity.y < 0 || entity.y > SIZE) entity.vy = -entity.vy | 0;
    entity.health = (entity.health + entity.team - (entity.heat >> 4)) & 0xffff;
    entity.heat = (entity.heat * 15) >> 4;
    entity.age++;
  }
}

export function stepTypedArray(fields: Int32Array, push: number): void {
  if (push > 0) fields[(push % (fields.length / FIELDS)) * FIELDS + 5] += push;
  for (let at = 0; at < fields.length; at += FIELDS) {
    const x = fields[at] + fields[at + 2];
    const y = fields[at + 1] + fields[at + 3];
    if (x < 0 || x > SIZE) fields[at + 2] = -fields[at + 2];
    if (y < 0 || y > SIZE) fields[at + 3] = -fields[at + 3];
    fields[at] = x;
    fields[at + 1] = y;
    fields[at + 4] = (fields[at + 4] + fields[at + 7] - (fields[at + 5] >> 4)) & 0xffff;
    fields[at + 5] = (fields[at + 5] * 15) >> 4;
    fields[at + 6]++;
  }
}

export function initialTypedArray(entities: number): Int32Array {
  return Int32Array.from(Array.from({ length: entities }, (_, index) => initialFields(index)).flat());
}

/** As many steps as a rollback engine must run, with no copy, hash or bookkeeping. */
export function bareSteps(entities: number): Contestant {
  const fields = initialTypedArray(entities);
  let step = 0;
  return {
    play(steps) {
      for (const end = step + steps; step < end; step++) {
        for (let again = 0; again <= LATE; again++) stepTypedArray(fields, again === 0 ? pushAt(step) : 0);
      }
    },
    fields: () => [...fields],
  };
}
