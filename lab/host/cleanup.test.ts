import { existsSync } from 'node:fs';
import { expect, it, vi } from 'vitest';
import { Cleanup } from './cleanup.ts';
import { deferred } from './waiting.ts';

it('ends the latest first and once, and turns a step that fails or hangs into a warning', async () => {
  const [ended, warnings] = [[], []];
  const cleanup = new Cleanup(100, (text) => warnings.push(text));
  cleanup.defer('the first', () => ended.push('first'));
  cleanup.defer('the relay', () => new Promise(() => {}));
  cleanup.defer('the link', () => Promise.reject(new Error('it is gone')));
  cleanup.keep('the last', { close: () => ended.push('last') });
  await Promise.all([cleanup.close(), cleanup.close()]);
  expect(ended).toEqual(['last', 'first']);
  expect(warnings).toEqual([
    'Cleaning up the link failed: it is gone',
    'Cleaning up the relay failed: it did not end within 0.1 s',
  ]);
});

it('closes what opens too late, and has nothing to say of what never opened', async () => {
  const [late, close, warn] = [deferred(), vi.fn(), vi.fn()];
  const cleanup = new Cleanup(undefined, warn);
  cleanup.keep('one', late.promise);
  cleanup.keep('another', Promise.reject(new Error('no')));
  const closing = cleanup.close();
  late.resolve({ close });
  await closing;
  cleanup.keep('a third', { close });
  await vi.waitFor(() => expect(close).toHaveBeenCalledTimes(2));
  expect(warn).not.toHaveBeenCalled();
});

it('keeps what was opened unless the opening throws', async () => {
  const kept = await Cleanup.onFailure(async (cleanup) => ({ folder: await cleanup.folder(), close: cleanup.close }));
  let lost;
  const failing = Cleanup.onFailure(async (cleanup) => {
    lost = await cleanup.folder();
    throw new Error('planted');
  });
  await expect(failing).rejects.toThrow('planted');
  expect([kept.folder, lost].map(existsSync)).toEqual([true, false]);
  await kept.close();
  expect(existsSync(kept.folder)).toBe(false);
});
