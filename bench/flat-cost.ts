// A flat game must not pay for the kinds of state that it does not use: engine-peer's work, now and at the first release.
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { isDeepStrictEqual } from 'node:util';
import { checkBound } from './engine/bound.ts';
import { race } from './engine/race.ts';
import { firstRelease } from './engine/release.ts';
import { zerolag } from './engine/zerolag.ts';

const ROUNDS = 201;

const released: { zerolag: typeof zerolag } = await import(
  pathToFileURL(join(await firstRelease(), 'dist/bench/engine/zerolag.js')).href
);

for (const style of ['words', 'accessors'] as const) {
  const engines = [zerolag(style, 1000), released.zerolag(style, 1000)];
  const [now, then] = race(engines, () => 300, ROUNDS);
  if (!isDeepStrictEqual(engines[0].fields(), engines[1].fields())) throw new Error('the engines ended differently');
  checkBound(`with ${style} in the hot loop, against the first release`, now / then, 'at most', 1.03);
}
