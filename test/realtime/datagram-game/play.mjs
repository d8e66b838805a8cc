import { once } from 'node:events';

/** Gives the page the browser's own constructor back, which only a debugger can do. */
async function escapeTheLab(page) {
  const session = await page.context().newCDPSession(page);
  const { result } = await session.send('Runtime.evaluate', { expression: 'RTCPeerConnection' });
  const { internalProperties } = await session.send('Runtime.getProperties', { objectId: result.objectId });
  await session.send('Runtime.callFunctionOn', {
    objectId: internalProperties.find(({ name }) => name === '[[Target]]').value.objectId,
    functionDeclaration: "function () { Object.assign(globalThis, { RTCPeerConnection: this, policy: 'relay' }); }",
  });
}

export async function join({ page, player, options }) {
  if (options.escapes) await escapeTheLab(page);
  await page.evaluate('signalling');
  const connect = (to) => page.evaluate((args) => connect(...args), [to, to === 'server' || player === 0, options]);
  await Promise.all(options.to.split(' ').map(connect));
}

export async function play({ page, player, options, signal }) {
  await page.evaluate((pause) => sendEvery(pause), options.pause ?? 50);
  await once(signal, 'abort');
  if (options.escapes && player === 0) await page.evaluate('hangUp()');
}
