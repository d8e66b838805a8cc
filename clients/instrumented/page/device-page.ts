import { DEVICE_SCORING_TIME, measureScore } from './score.ts';

const FRAMES = 60;

const nextFrame = (): Promise<number> => new Promise(requestAnimationFrame);

async function measureFrameRate(): Promise<number> {
  const times: number[] = [];
  while (times.length <= FRAMES) times.push(await nextFrame());
  const gaps = times.slice(1).map((time, index) => time - times[index]);
  // A coarse clock makes single gaps differ, and a missed frame makes one long: the middle half is free of both.
  const middle = gaps.sort((a, b) => a - b).slice(FRAMES / 4, -FRAMES / 4);
  return Math.round((1000 * middle.length) / middle.reduce((total, gap) => total + gap));
}

/** The page that `zerolag calibrate --serve` offers: it measures the device that opens it, and sends the figures back. */
export async function runDevicePage(to: string): Promise<void> {
  try {
    const frameRate = await measureFrameRate();
    const score = measureScore(DEVICE_SCORING_TIME);
    const body = JSON.stringify({ score, frameRate, userAgent: navigator.userAgent });
    const response = await fetch(to, { method: 'POST', body });
    if (!response.ok) throw new Error(await response.text());
    const saved = await response.json();
    document.body.textContent = `Saved. Score ${saved.score}, ${saved.frameRate} frames a second. You can close this page.`;
  } catch (error) {
    document.body.textContent = `The figures were not saved: ${(error as Error).message}`;
  }
}
