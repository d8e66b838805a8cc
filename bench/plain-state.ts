// Ordinary objects in t.plain, beside the same objects in rollback-netcode with a JSON snapshot.
import { isDeepStrictEqual } from 'node:util';
import { command, defineGame, type Game, matchSettings, t } from '../engine/internal.ts';
import { checkBound } from './engine/bound.ts';
import { LatePlayer } from './engine/late-player.ts';
import { peer } from './engine/peer.ts';
import { race } from './engine/race.ts';
import { type Entity, initialObjects, pushAt, stepObjects } from './engine/work.ts';

const ENTITIES = 200;

const game = defineGame({
  name: 'plain swarm',
  options: {},
  commands: { push: command({ strength: t.u8 }) },
  state: () => t.struct({ all: t.plain<Entity[]>() }),
  setup(state) {
    state.all = initialObjects(ENTITIES);
  },
  step: ({ all }, [first]) => stepObjects(all, first?.type === 'push' ? first.args.strength : 0),
}) as unknown as Game<{ all: Entity[] }>;

const ours = new LatePlayer(game, matchSettings(), (step) => ['push', { strength: pushAt(step) }]);
const theirs = peer('JSON', ENTITIES, 'as shipped');
const [plain, json] = race([ours, theirs], () => 120);
if (!isDeepStrictEqual(ours.view.state.all.flatMap(Object.values), theirs.fields())) {
  throw new Error('the engines ended in different states, so they did not do the same work');
}
console.log(`CPU ms per match second, ${ENTITIES} entities, a rollback of 6 every step:`);
console.table({ 't.plain, with the view': plain, 'peer, JSON': json });
checkBound('against the peer with JSON', plain / json, 'at most', 1 / 2);
