// A ball game as it might stand before any netcode: objects, floats and a `tick`. It knows nothing of ZeroLag.
export const WIDTH = 32;
export const HEIGHT = 20;
export const GOAL = 12;
export const Key = { left: 1, right: 2, up: 4, down: 8, kick: 16 };

const SECONDS = 1 / 60;
const ACCELERATION = 38;
const KICK_SPEED = 21;
const REACH = 0.45;

export class Disc {
  vx = 0;
  vy = 0;

  constructor(
    public x: number,
    public y: number,
    readonly radius: number,
    /** The share of its speed that is left after a tick. */
    readonly glide: number,
  ) {}

  move(): void {
    this.x += this.vx * SECONDS;
    this.y += this.vy * SECONDS;
    this.vx *= this.glide;
    this.vy *= this.glide;
    const [right, bottom] = [WIDTH / 2 - this.radius, HEIGHT / 2 - this.radius];
    if (Math.abs(this.x) > right) [this.x, this.vx] = [Math.sign(this.x) * right, -0.7 * this.vx];
    if (Math.abs(this.y) > bottom) [this.y, this.vy] = [Math.sign(this.y) * bottom, -0.7 * this.vy];
  }
}

export interface Player {
  body: Disc;
  /** Team 0 plays to the right. */
  readonly team: number;
  kicks: number;
  /** In ticks. */
  rest: number;
}

export interface Pitch {
  ball: Disc;
  readonly players: Player[];
  readonly goals: number[];
  lastKicker: Player | null;
}

export function createPitch(count: number): Pitch {
  const players = Array.from({ length: count }, (_, index) => ({
    body: newBody(index),
    team: index % 2,
    kicks: 0,
    rest: 0,
  }));
  return { ball: newBall(), players, goals: [0, 0], lastKicker: null };
}

function newBody(index: number): Disc {
  const side = index % 2 === 0 ? -1 : 1;
  return new Disc(side * 9, side * (1 + (index >> 1)), 0.8, 0.93);
}

function newBall(): Disc {
  return new Disc(0, 0, 0.5, 0.96);
}

/** One sixtieth of a second. `inputs` has the keys that each player holds. */
export function tick(pitch: Pitch, inputs: readonly number[]): void {
  const { ball } = pitch;
  pitch.players.forEach((player, index) => {
    const held = (key: number): number => (inputs[index] & key ? 1 : 0);
    const { body } = player;
    body.vx += (held(Key.right) - held(Key.left)) * ACCELERATION * SECONDS;
    body.vy += (held(Key.down) - held(Key.up)) * ACCELERATION * SECONDS;
    body.move();
    player.rest = Math.max(0, player.rest - 1);
    const [dx, dy] = [ball.x - body.x, ball.y - body.y];
    const distance = Math.sqrt(dx * dx + dy * dy);
    const gap = distance - body.radius - ball.radius;
    if (gap > REACH || distance === 0) return;
    const kicks = held(Key.kick) === 1 && player.rest === 0;
    const push = kicks ? KICK_SPEED : 12 * Math.max(0, -gap);
    ball.vx += (push * dx) / distance;
    ball.vy += (push * dy) / distance;
    if (!kicks) return;
    player.kicks++;
    player.rest = 20;
    pitch.lastKicker = player;
  });
  ball.move();
  if (Math.abs(ball.x) >= WIDTH / 2 - ball.radius && Math.abs(ball.y) < GOAL / 2) {
    pitch.goals[ball.x > 0 ? 0 : 1]++;
    pitch.ball = newBall();
    for (const [index, player] of pitch.players.entries()) player.body = newBody(index);
  }
}
