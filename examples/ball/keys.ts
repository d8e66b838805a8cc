// Who holds the keys: a person, or the computer. Like the pitch, this knows nothing of ZeroLag.
import { HEIGHT, Key, type Pitch, WIDTH } from './pitch.ts';

const CODES = { ArrowLeft: Key.left, ArrowRight: Key.right, ArrowUp: Key.up, ArrowDown: Key.down, Space: Key.kick };

export function pressed(codes: ReadonlySet<string>): number {
  return Object.entries(CODES).reduce((keys, [code, key]) => (codes.has(code) ? keys | key : keys), 0);
}

/** Gets behind the ball, and kicks it at the goal. */
export function computer({ ball, players }: Pitch, index: number): number {
  const { body, team } = players[index];
  const [toGoalX, toGoalY] = [(team === 0 ? WIDTH : -WIDTH) / 2 - ball.x, -ball.y];
  const length = Math.hypot(toGoalX, toGoalY);
  const [toBallX, toBallY] = [ball.x - body.x, ball.y - body.y];
  const isBehind = (toBallX * toGoalX + toBallY * toGoalY) / length > 0.7 * Math.hypot(toBallX, toBallY);
  const back = (isBehind ? 0.8 : 2) / length;
  const [x, y] = [
    toBallX - back * toGoalX + 0.2 * (ball.vx - body.vx),
    toBallY - back * toGoalY + 0.2 * (ball.vy - body.vy),
  ];
  const isAtWall = Math.abs(ball.x) > WIDTH / 2 - 2 || Math.abs(ball.y) > HEIGHT / 2 - 2;
  const towards = (offset: number, less: number, more: number): number =>
    Math.abs(offset) < 0.2 ? 0 : offset < 0 ? less : more;
  return towards(x, Key.left, Key.right) | towards(y, Key.up, Key.down) | (isBehind || isAtWall ? Key.kick : 0);
}
