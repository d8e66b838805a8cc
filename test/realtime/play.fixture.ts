import { expect } from 'vitest';

export const SOON = { timeout: 30_000, interval: 100 };
const COLOURS = [0x56b4e9, 0xe69f00];

export const playing = (page) => page.locator('#veil').waitFor({ state: 'hidden' });
export const text = (page, selector) => expect.poll(() => page.textContent(selector), SOON);
export const reading = (page, name) =>
  expect.poll(async () => JSON.parse(await page.getAttribute(`[data-metric="${name}"] .value`, 'data-value')), SOON);

/** Where a player's colour is on the canvas below the scores, as a share of its width. */
export function drawnAt(page, player) {
  return page.evaluate((colour) => {
    const canvas = document.querySelector('canvas');
    const top = Math.ceil(canvas.height / 10);
    const { data, width } = canvas.getContext('2d').getImageData(0, top, canvas.width, canvas.height - top);
    const columns = [];
    for (let at = 0; at < data.length; at += 4) {
      if (((data[at] << 16) | (data[at + 1] << 8) | data[at + 2]) === colour) columns.push((at / 4) % width);
    }
    return columns.reduce((sum, column) => sum + column, 0) / columns.length / width;
  }, COLOURS[player]);
}

/** Puts a finger on a key of the touch pad, and leaves it there. */
export async function holdPad(page, key) {
  const { x, y } = await page.locator(`[data-key=${key}]`).boundingBox();
  const session = await page.context().newCDPSession(page);
  await session.send('Input.dispatchTouchEvent', { type: 'touchStart', touchPoints: [{ x: x + 20, y: y + 20 }] });
}

/** The size on the screen of the smallest text that the next frames draw on the canvas, in CSS pixels. */
export function smallestText(page) {
  return page.evaluate(async () => {
    const canvas = document.querySelector('canvas');
    const context = canvas.getContext('2d');
    const sizes = [];
    context.fillText = () => {
      const scale = (context.getTransform().a * canvas.clientWidth) / canvas.width;
      sizes.push(scale * Number(/([\d.]+)px/.exec(context.font)[1]));
    };
    while (sizes.length === 0) await new Promise(requestAnimationFrame);
    return Math.min(...sizes);
  });
}
