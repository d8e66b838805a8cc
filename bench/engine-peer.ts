// ZeroLag's waves beside the npm package rollback-netcode, and beside bare steps, on the same work.
import { isDeepStrictEqual } from 'node:util';
import { checkBound } from './engine/bound.ts';
import { peer } from './engine/peer.ts';
import { race } from './engine/race.ts';
import { bareSteps } from './engine/work.ts';
import { zerolag } from './engine/zerolag.ts';

const engines = [zerolag('words', 1000), zerolag('accessors', 1000), peer('objects', 1000), peer('typed arrays', 1000)];
const [ours, accessors, objects, typedArrays, bare] = race([...engines, bareSteps(1000)], () => 600);
if (!engines.every((engine) => isDeepStrictEqual(engine.fields(), engines[0].fields()))) {
  throw new Error('the engines ended in different states, so they did not do the same work');
}
console.log('CPU ms per match second, 1,000 entities:');
console.table({
  'zerolag, raw words': ours,
  'zerolag, accessors': accessors,
  'peer, objects': objects,
  'peer, typed arrays': typedArrays,
  'bare steps': bare,
});
checkBound('against the peer with objects', ours / objects, 'at most', 1 / 4);
checkBound('against the peer with typed arrays', ours / typedArrays, 'at most', 2 / 3);
checkBound('against bare steps', ours / bare, 'at most', 1.3);
const viaAccessors = [objects, typedArrays, bare].map((other) => (accessors / other).toFixed(2));
console.log(`the same three with accessors in the hot loop, which have no bound: ${viaAccessors.join(', ')}`);

const sizes = [100, 1000, 10_000];
const costs = race(
  sizes.map((size) => zerolag('words', size, false)),
  (index) => 600_000 / sizes[index],
);
const perEntity = costs.map((cost, index) => (1000 * cost) / sizes[index]);
console.log(
  `CPU µs per entity and match second at ${sizes.join(', ')}: ${perEntity.map((cost) => cost.toFixed(2)).join(', ')}`,
);
checkBound('dearest entity against cheapest', Math.max(...perEntity) / Math.min(...perEntity), 'at most', 1.5);
