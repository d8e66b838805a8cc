import { setTimeout as sleep } from 'node:timers/promises';
import type { ScriptedPlayer } from 'zerolag-lab';

const KEYS = ['ArrowRight', 'ArrowDown', 'ArrowLeft', 'ArrowUp'];

export async function join({ page }: ScriptedPlayer): Promise<void> {
  await page.getByRole('button', { name: 'Join' }).click();
  await page.getByText('Playing').waitFor();
}

/** Runs in circles, and turns about eight times a second. */
export async function play({ page, player, signal }: ScriptedPlayer): Promise<void> {
  for (let turn = player; !signal.aborted; turn++) {
    await page.keyboard.press(KEYS[turn % KEYS.length]);
    await sleep(110 + 15 * player);
  }
}
