import { expect, test } from 'vitest';
import { InputError } from '../exit.ts';
import { interruptibly } from './terminal.ts';

const broken = new Error('The service is no longer running');

test('what a Ctrl-C breaks is told as an interruption, and any other fault as itself', async () => {
  const interrupted = interruptibly(async () => {
    process.listeners('SIGINT').at(-1)();
    throw broken;
  });
  await expect(interrupted).rejects.toThrow(InputError);
  await expect(interrupted).rejects.toThrow(/^Interrupted/);
  await expect(interruptibly(() => Promise.reject(broken))).rejects.toBe(broken);
});
