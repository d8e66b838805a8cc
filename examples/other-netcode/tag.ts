import type { Game, PlayerId } from 'rollback-netcode';

export const PLAYERS = ['host', 'guest'] as const;
const FIELD = { width: 320, height: 180 };

const DIRECTIONS = [
  [1, 0],
  [0, 1],
  [-1, 0],
  [0, -1],
];
const REACH = 12;
/** Steps after a tag in which nobody can be tagged. */
const GRACE = 60;
// The state is one array: these, and then each runner's x, y and the number of its latest turn.
const [STEP, CHASER, TAGGED_AT, RUNNERS] = [0, 1, 2, 3];

/** An input is a player's direction, and how many turns it has made. */
export function inputOf(direction: number, turns: number): Uint8Array {
  return Uint8Array.of(direction, turns & 255, turns >> 8);
}

export class Tag implements Game {
  /** By step. A rollback writes over those of the steps that it runs again. */
  readonly hashes = new Map<number, number>();
  private state = Int32Array.of(0, 0, 0, 140, 80, 0, 180, 100, 0);

  runner(index: number): { x: number; y: number; turns: number; isChaser: boolean } {
    const [x, y, turns] = this.state.subarray(RUNNERS + 3 * index);
    return { x, y, turns, isChaser: this.state[CHASER] === index };
  }

  step(inputs: Map<PlayerId, Uint8Array>): void {
    const { state } = this;
    for (const [index, player] of PLAYERS.entries()) {
      const [direction = 0, low = 0, high = 0] = inputs.get(player as PlayerId) ?? [];
      const { x, y, isChaser } = this.runner(index);
      const [dx, dy] = DIRECTIONS[direction].map((unit) => unit * (isChaser ? 3 : 2));
      const moved = [(x + dx + FIELD.width) % FIELD.width, (y + dy + FIELD.height) % FIELD.height, low + 256 * high];
      state.set(moved, RUNNERS + 3 * index);
    }
    const [one, other] = [this.runner(0), this.runner(1)];
    const touch = Math.abs(one.x - other.x) < REACH && Math.abs(one.y - other.y) < REACH;
    if (touch && state[STEP] > state[TAGGED_AT] + GRACE) state.set([1 - state[CHASER], state[STEP]], CHASER);
    this.hashes.set(state[STEP]++, this.hash());
  }

  paint(canvas: CanvasRenderingContext2D): void {
    canvas.clearRect(0, 0, FIELD.width, FIELD.height);
    for (const index of PLAYERS.keys()) {
      const { x, y, isChaser } = this.runner(index);
      canvas.fillStyle = isChaser ? 'crimson' : 'steelblue';
      canvas.fillRect(x - 5, y - 5, 10, 10);
    }
  }

  serialize(): Uint8Array {
    return new Uint8Array(this.state.slice().buffer);
  }

  deserialize(data: Uint8Array): void {
    this.state = new Int32Array(data.slice().buffer);
  }

  hash(): number {
    return this.state.reduce((hash, word) => Math.imul(hash ^ word, 0x01000193), 1) >>> 0;
  }
}
