import type { ConnectionStatus, Scene } from 'zerolag-lab/engine';
import { isAlive } from './motion.ts';
import { droneId, FULL_HEALTH, HEIGHT, RADIUS, type Ship, shipId, shotId, WIDTH, type World } from './world.ts';

type Canvas = CanvasRenderingContext2D;

/** Okabe and Ito's palette, which stays distinct for colour-blind players. */
const PLAYER_COLOURS = ['#56b4e9', '#e69f00', '#009e73', '#cc79a7', '#f0e442', '#d55e00', '#0072b2', '#dddddd'];
const STATUS_COLOURS = { good: '#4fd6b0', poor: '#f0b33c', unplayable: '#ff8a65' } as const;
const [FLOOR, GRID, DRONE] = ['#10151d', '#18202c', '#4a5b74'];
const GRID_SIZE = 60;
/** A shot's trail is as long as this many steps of its flight. */
const TRAIL = 3;
/** In the screen's pixels. */
const NARROW = 480;
const FULL_CIRCLE = 2 * Math.PI;

export function draw(canvas: Canvas, scene: Scene<World>): void {
  canvas.save();
  canvas.scale(canvas.canvas.width / WIDTH, canvas.canvas.height / HEIGHT);
  canvas.lineCap = 'round';
  drawFloor(canvas);
  drawDrones(canvas, scene);
  drawShots(canvas, scene);
  // A phone would shrink the text with the world, to a few pixels.
  const isNarrow = 'clientWidth' in canvas.canvas && canvas.canvas.clientWidth < NARROW;
  const size = isNarrow ? 32 : 16;
  canvas.font = `600 ${size}px system-ui, sans-serif`;
  scene.state.ships.forEach((ship, player) => {
    if (isAlive(ship)) drawShip(canvas, scene, ship, player);
    canvas.fillStyle = PLAYER_COLOURS[player];
    canvas.fillText(scoreLine(ship, player, player === scene.player), 16, 12 + size * (1 + 1.375 * player));
  });
  if (scene.status) drawStatus(canvas, scene.status, isNarrow ? HEIGHT - 16 : 28);
  canvas.restore();
}

function drawFloor(canvas: Canvas): void {
  canvas.fillStyle = FLOOR;
  canvas.fillRect(0, 0, WIDTH, HEIGHT);
  canvas.fillStyle = GRID;
  for (let x = GRID_SIZE; x < WIDTH; x += GRID_SIZE) canvas.fillRect(x, 0, 1, HEIGHT);
  for (let y = GRID_SIZE; y < HEIGHT; y += GRID_SIZE) canvas.fillRect(0, y, WIDTH, 1);
}

/** There may be thousands, and a rectangle is the cheapest thing to draw. */
function drawDrones(canvas: Canvas, scene: Scene<World>): void {
  canvas.fillStyle = DRONE;
  scene.state.drones.forEach((drone, index) => {
    const { x, y } = scene.offsetOf(droneId(index, drone));
    canvas.fillRect(drone.x + x - RADIUS.drone, drone.y + y - RADIUS.drone, 2 * RADIUS.drone, 2 * RADIUS.drone);
  });
}

function drawShots(canvas: Canvas, scene: Scene<World>): void {
  canvas.lineWidth = RADIUS.shot + 1;
  scene.state.shots.forEach((shot) => {
    const offset = scene.offsetOf(shotId(shot));
    const [x, y] = [shot.x + offset.x, shot.y + offset.y];
    canvas.beginPath();
    canvas.moveTo(x, y);
    canvas.lineTo(x - TRAIL * shot.vx, y - TRAIL * shot.vy);
    canvas.strokeStyle = `${PLAYER_COLOURS[shot.owner]}55`;
    canvas.stroke();
    disc(canvas, x, y, RADIUS.shot + 1, PLAYER_COLOURS[shot.owner]);
  });
}

function scoreLine(ship: Ship, player: number, isOwn: boolean): string {
  const state = !ship.present ? 'away' : ship.health === 0 ? 'down' : isOwn && ship.cooldown === 0 ? 'dash ready' : '';
  return `Player ${player}${isOwn ? ' (you)' : ''}: ${ship.kills}${state && ` · ${state}`}`;
}

function drawShip(canvas: Canvas, scene: Scene<World>, ship: Ship, player: number): void {
  const offset = scene.offsetOf(shipId(player, ship));
  const [x, y] = [ship.x + offset.x, ship.y + offset.y];
  const colour = PLAYER_COLOURS[player];
  const streak = ship.dash > 0 ? 18 : 6;
  for (let ghost = 1; ghost <= 3; ghost++) {
    disc(canvas, x - ship.vx * streak * ghost, y - ship.vy * streak * ghost, RADIUS.ship - 2 * ghost, `${colour}28`);
  }
  if (ship.dash > 0) disc(canvas, x, y, RADIUS.ship + 12, '#ffffff30');
  disc(canvas, x, y, RADIUS.ship - 2, colour);
  disc(canvas, x + 5 * ship.vx, y + 5 * ship.vy, 4, FLOOR);
  canvas.lineWidth = 3;
  for (let point = 0; point < FULL_HEALTH; point++) {
    const from = (FULL_CIRCLE * point) / FULL_HEALTH - Math.PI / 2;
    canvas.beginPath();
    canvas.arc(x, y, RADIUS.ship + 3, from + 0.2, from + FULL_CIRCLE / FULL_HEALTH - 0.2);
    canvas.strokeStyle = point >= ship.health ? '#ffffff20' : player === scene.player ? '#ffffff' : colour;
    canvas.stroke();
  }
}

function drawStatus(canvas: Canvas, status: ConnectionStatus, y: number): void {
  canvas.fillStyle = STATUS_COLOURS[status.quality];
  canvas.textAlign = 'right';
  canvas.fillText(status.quality === 'good' ? 'connection good' : `${status.quality}: ${status.cause}`, WIDTH - 16, y);
}

function disc(canvas: Canvas, x: number, y: number, radius: number, colour: string): void {
  canvas.beginPath();
  canvas.arc(x, y, radius, 0, FULL_CIRCLE);
  canvas.fillStyle = colour;
  canvas.fill();
}
