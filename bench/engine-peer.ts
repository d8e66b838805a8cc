// ZeroLag's waves beside the npm package rollback-netcode, and beside bare steps, on the same work.
import { isDeepStrictEqual } from 'node:util';
import { checkBound } from './engine/bound.ts';
import { peer } from './engine/peer.ts';
import { race } from './engine/race.ts';
import { bareSteps } from './engine/work.ts';
import { zerolag, zerolagWithView } from './engine/zerolag.ts';

const ENTITIES = 1000;
const ROUNDS = 61;

const engines = {
  'ZeroLag, accessors': zerolagWithView('accessors', ENTITIES),
  'ZeroLag, raw loop': zerolagWithView('words', ENTITIES),
  'peer on equal work, objects': peer('objects', ENTITIES, 'equal'),
  'peer on equal work, typed arrays': peer('typed arrays', ENTITIES, 'equal'),
  'peer as shipped, objects': peer('objects', ENTITIES, 'as shipped'),
  'peer as shipped, typed arrays': peer('typed arrays', ENTITIES, 'as shipped'),
};
const contestants = { ...engines, 'bare steps': bareSteps(ENTITIES) };
const times = race(Object.values(contestants), () => 300, ROUNDS);
const [first, ...others] = Object.values(engines).map((engine) => engine.fields());
if (!others.every((fields) => isDeepStrictEqual(fields, first))) {
  throw new Error('the engines ended in different states, so they did not do the same work');
}
const [accessors, raw, , equalTypedArrays, shippedObjects, shippedTypedArrays, bare] = times;
const row = (time: number): Record<string, number> => ({
  'CPU ms per match second': +time.toFixed(2),
  'accessors ÷ this': +(accessors / time).toFixed(2),
  'raw loop ÷ this': +(raw / time).toFixed(2),
});
console.table(Object.fromEntries(Object.keys(contestants).map((name, index) => [name, row(times[index])])));
checkBound('accessors ÷ bare steps', accessors / bare, 'at most', 1.3);
checkBound('accessors ÷ the peer on equal work, with typed arrays', accessors / equalTypedArrays, 'at most', 1 / 2);
checkBound('raw loop ÷ bare steps', raw / bare, 'at most', 1.15);
checkBound('raw loop ÷ the peer as shipped, with objects', raw / shippedObjects, 'at most', 1 / 4);
checkBound('raw loop ÷ the peer as shipped, with typed arrays', raw / shippedTypedArrays, 'at most', 2 / 3);

const sizes = [100, 1000, 10_000];
const costs = race(
  sizes.map((size) => zerolag('words', size, false)),
  (index) => 600_000 / sizes[index],
);
const perEntity = costs.map((cost, index) => (1000 * cost) / sizes[index]);
console.log(
  `CPU µs per entity and match second at ${sizes.join(', ')}: ${perEntity.map((cost) => cost.toFixed(2)).join(', ')}`,
);
checkBound(
  'CPU per entity, the highest of the three ÷ the lowest',
  Math.max(...perEntity) / Math.min(...perEntity),
  'at most',
  1.5,
);
