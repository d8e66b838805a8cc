import { MessageChannel } from 'node:worker_threads';
import { expect, it, onTestFinished } from 'vitest';
import { connect, serve } from './remote.ts';
import { deferred } from './waiting.ts';

function reach(api, gone = deferred()) {
  const { port1, port2 } = new MessageChannel();
  onTestFinished(() => port1.close());
  const over = (port) => ({ post: (message) => port.postMessage(message), on: (hear) => port.on('message', hear) });
  serve(api, over(port1));
  return connect(over(port2), gone.promise);
}

it('copies data, and calls the methods of a result until it is closed', async () => {
  const open = async (delays) => ({ port: 7, delays: async () => delays, close: async () => {} });
  const link = await (await reach({ open })).open(Float32Array.of(1, Number.NaN));
  expect([link.port, await link.delays()]).toEqual([7, Float32Array.of(1, Number.NaN)]);
  await link.close();
  await expect(link.delays()).rejects.toThrow('it is closed');
});

it('passes on an error whose cause cannot be copied', async () => {
  const api = await reach({ fail: () => Promise.reject(new Error('planted', { cause: () => {} })) });
  await expect(api.fail()).rejects.toThrow('planted');
});

it('fails the calls under way and all later ones with the cause of the end', async () => {
  const gone = deferred();
  const api = await reach({ hang: () => new Promise(() => {}) }, gone);
  const hanging = api.hang();
  gone.resolve(new Error('it died'));
  await expect(hanging).rejects.toThrow('it died');
  await expect(api.hang()).rejects.toThrow('it died');
});
