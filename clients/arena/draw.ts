import type { ConnectionStatus, Scene } from 'zerolag-lab/engine';
import { isAlive } from './motion.ts';
import { droneId, FULL_HEALTH, HEIGHT, RADIUS, type Ship, shipId, shotId, WIDTH, type World } from './world.ts';

/** Okabe and Ito's palette, which stays distinct for colour-blind players. */
const PLAYER_COLOURS = ['#56b4e9', '#e69f00', '#009e73', '#cc79a7', '#f0e442', '#d55e00', '#0072b2', '#dddddd'];
const STATUS_COLOURS = { good: '#009e73', poor: '#e69f00', unplayable: '#d55e00' } as const;
const FULL_CIRCLE = 2 * Math.PI;

export function draw(canvas: CanvasRenderingContext2D, scene: Scene<World>): void {
  const { ships, shots, drones } = scene.state;
  canvas.save();
  canvas.scale(canvas.canvas.width / WIDTH, canvas.canvas.height / HEIGHT);
  canvas.fillStyle = '#10151d';
  canvas.fillRect(0, 0, WIDTH, HEIGHT);
  canvas.fillStyle = '#46556b';
  drones.forEach((drone, index) => {
    const { x, y } = scene.offsetOf(droneId(index, drone));
    canvas.fillRect(drone.x + x - RADIUS.drone, drone.y + y - RADIUS.drone, 2 * RADIUS.drone, 2 * RADIUS.drone);
  });
  shots.forEach((shot) => {
    const { x, y } = scene.offsetOf(shotId(shot));
    disc(canvas, shot.x + x, shot.y + y, RADIUS.shot + 1, PLAYER_COLOURS[shot.owner]);
  });
  canvas.font = '600 18px system-ui, sans-serif';
  ships.forEach((ship, player) => {
    if (isAlive(ship)) drawShip(canvas, scene, ship, player);
    canvas.fillStyle = PLAYER_COLOURS[player];
    canvas.fillText(scoreLine(ship, player, player === scene.player), 14, 28 + 24 * player);
  });
  if (scene.status) drawStatus(canvas, scene.status);
  canvas.restore();
}

function scoreLine(ship: Ship, player: number, isOwn: boolean): string {
  const state = !ship.present ? ' · away' : isOwn && ship.cooldown === 0 ? ' · dash ready' : '';
  return `Player ${player}${isOwn ? ' (you)' : ''}: ${ship.kills}${state}`;
}

function drawShip(canvas: CanvasRenderingContext2D, scene: Scene<World>, ship: Ship, player: number): void {
  const offset = scene.offsetOf(shipId(player, ship));
  const x = ship.x + offset.x;
  const y = ship.y + offset.y;
  if (ship.dash > 0) disc(canvas, x, y, RADIUS.ship + 10, '#ffffff44');
  disc(canvas, x, y, RADIUS.ship - 3, PLAYER_COLOURS[player]);
  canvas.beginPath();
  canvas.arc(x, y, RADIUS.ship + 1, -Math.PI / 2, -Math.PI / 2 + (FULL_CIRCLE * ship.health) / FULL_HEALTH);
  canvas.strokeStyle = player === scene.player ? '#ffffff' : PLAYER_COLOURS[player];
  canvas.lineWidth = 3;
  canvas.stroke();
}

function drawStatus(canvas: CanvasRenderingContext2D, status: ConnectionStatus): void {
  canvas.fillStyle = STATUS_COLOURS[status.quality];
  canvas.textAlign = 'right';
  canvas.fillText(status.quality === 'good' ? 'connection good' : `${status.quality}: ${status.cause}`, WIDTH - 14, 28);
}

function disc(canvas: CanvasRenderingContext2D, x: number, y: number, radius: number, colour: string): void {
  canvas.beginPath();
  canvas.arc(x, y, radius, 0, FULL_CIRCLE);
  canvas.fillStyle = colour;
  canvas.fill();
}
