import { type Disc, GOAL, HEIGHT, type Pitch, WIDTH } from './pitch.ts';

const TEAM_COLOURS = ['#56b4e9', '#e69f00'];

export function paint(canvas: CanvasRenderingContext2D, { ball, players, goals }: Pitch): void {
  const { width, height } = canvas.canvas;
  const scale = Math.min(width / (WIDTH + 1), height / (HEIGHT + 1));
  const disc = ({ x, y, radius }: Disc, colour: string): void => {
    canvas.fillStyle = colour;
    canvas.beginPath();
    canvas.arc(x, y, radius, 0, 2 * Math.PI);
    canvas.fill();
  };
  canvas.resetTransform();
  canvas.fillStyle = '#10151d';
  canvas.fillRect(0, 0, width, height);
  canvas.setTransform(scale, 0, 0, scale, width / 2, height / 2);
  canvas.fillStyle = '#1d4d33';
  canvas.fillRect(-WIDTH / 2, -HEIGHT / 2, WIDTH, HEIGHT);
  TEAM_COLOURS.forEach((colour, team) => {
    canvas.fillStyle = colour;
    canvas.fillRect(team === 0 ? -WIDTH / 2 - 0.4 : WIDTH / 2, -GOAL / 2, 0.4, GOAL);
  });
  for (const { body, team } of players) disc(body, TEAM_COLOURS[team]);
  disc(ball, '#ffffff');
  canvas.resetTransform();
  canvas.font = `${2 * scale}px sans-serif`;
  canvas.textAlign = 'center';
  canvas.fillText(goals.join(' : '), width / 2, height / 2 - (HEIGHT / 2 - 2.5) * scale);
}
