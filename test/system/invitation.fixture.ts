import jsQR from 'jsqr';
import { expect } from 'vitest';

export const WITH_A_GUEST = `
runner: browser
duration: 2s
warmup: 500ms
network: { rtt: 80ms }
gameOptions: { entities: 20 }
players: [{}, { browser: guest }]`;
const INVITATION = /(http:\S+)\n((?:[█▀▄ ]+\n){10,})/;
const PIXELS = 4;

/** What a camera reads from a dark terminal. */
function scanned(drawing) {
  const rows = drawing
    .replace(/\n$/, '')
    .split('\n')
    .flatMap((line) => ['█▀', '█▄'].map((light) => [...line].map((half) => (light.includes(half) ? 255 : 0))));
  const enlarged = (items) => items.flatMap((item) => Array(PIXELS).fill(item));
  const image = enlarged(rows).flatMap((row) => enlarged(row).flatMap((grey) => [grey, grey, grey, 255]));
  return jsQR(Uint8ClampedArray.from(image), rows[0].length * PIXELS, rows.length * PIXELS)?.data;
}

/** Starts a command for the network, and gives the address that both its text and its QR code hold. */
export async function invited(machines, cwd, ...args) {
  const started = machines.zerolag(cwd, ...args, '--host', '0.0.0.0');
  const [, url, drawing] = await started.printed(INVITATION);
  expect(scanned(drawing)).toBe(url);
  expect(await machines.fetchFromPhone(new URL(url).origin)).toBe('404');
  return { ...started, url };
}
