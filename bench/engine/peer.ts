import { asPlayerId, asTick, type Game, RollbackEngine } from 'rollback-netcode';
import { matchSettings } from '../../engine/internal.ts';
import {
  type Contestant,
  type Entity,
  FIELDS,
  initialObjects,
  initialTypedArray,
  LATE,
  pushAt,
  stepObjects,
  stepTypedArray,
} from './work.ts';

const LOCAL = asPlayerId('local');
const REMOTE = asPlayerId('remote');
const NO_PUSH = new Uint8Array(1);

/** As shipped, the peer hashes every state that it reaches. On equal work it hashes and copies no more than ZeroLag. */
export type PeerWork = 'as shipped' | 'equal';

type PeerGame = Game & { fields(): number[] };

function mix(hash: number, word: number): number {
  return Math.imul(hash ^ word, 16_777_619);
}

function typedArrayGame(entities: number, work: PeerWork): PeerGame {
  const fields = initialTypedArray(entities);
  const bytes = new Uint8Array(fields.buffer);
  return {
    step: (inputs) => stepTypedArray(fields, inputs.get(REMOTE)?.[0] ?? 0),
    // The engine copies these bytes, so a copy of the game's own is one too many.
    serialize: () => (work === 'equal' ? bytes : bytes.slice()),
    deserialize: (data) => bytes.set(data),
    hash() {
      let hash = 0;
      for (let at = 0; at < fields.length; at++) hash = mix(hash, fields[at]);
      return hash;
    },
    fields: () => [...fields],
  };
}

function hashObjects(all: Entity[]): number {
  let hash = 0;
  for (const { x, y, vx, vy, health, heat, age, team } of all) {
    hash = mix(mix(mix(mix(mix(mix(mix(mix(hash, x), y), vx), vy), health), heat), age), team);
  }
  return hash;
}

function objectGame(entities: number, work: PeerWork): PeerGame {
  const all = initialObjects(entities);
  const reused = new Int32Array(all.length * FIELDS);
  const pack = (): Int32Array => {
    const words = work === 'equal' ? reused : new Int32Array(reused.length);
    let at = 0;
    for (const entity of all) {
      words[at++] = entity.x;
      words[at++] = entity.y;
      words[at++] = entity.vx;
      words[at++] = entity.vy;
      words[at++] = entity.health;
      words[at++] = entity.heat;
      words[at++] = entity.age;
      words[at++] = entity.team;
    }
    return words;
  };
  return {
    step: (inputs) => stepObjects(all, inputs.get(REMOTE)?.[0] ?? 0),
    serialize: () => new Uint8Array(pack().buffer),
    deserialize(data) {
      const words = new Int32Array(data.buffer, data.byteOffset, data.length / 4);
      let at = 0;
      for (const entity of all) {
        entity.x = words[at++];
        entity.y = words[at++];
        entity.vx = words[at++];
        entity.vy = words[at++];
        entity.health = words[at++];
        entity.heat = words[at++];
        entity.age = words[at++];
        entity.team = words[at++];
      }
    },
    hash: () => hashObjects(all),
    fields: () => [...pack()],
  };
}

function jsonGame(entities: number): PeerGame {
  const [encoder, decoder] = [new TextEncoder(), new TextDecoder()];
  let all = initialObjects(entities);
  return {
    step: (inputs) => stepObjects(all, inputs.get(REMOTE)?.[0] ?? 0),
    serialize: () => encoder.encode(JSON.stringify(all)),
    deserialize(data) {
      all = JSON.parse(decoder.decode(data));
    },
    hash: () => hashObjects(all),
    fields: () => all.flatMap(Object.values),
  };
}

const GAMES = { objects: objectGame, 'typed arrays': typedArrayGame, JSON: jsonGame };

/** The engine asks for a hash after each step that it runs, and ZeroLag makes one for every tenth step of the match. */
function hashingSeldom(game: PeerGame): PeerGame {
  const period = (1 + LATE) * matchSettings().hashEvery;
  let calls = 0;
  return { ...game, hash: () => (calls++ % period === 0 ? game.hash() : 0) };
}

/** The peer's rollback engine alone, with no session or transport. Like ZeroLag, it predicts that no command came. */
export function peer(kind: keyof typeof GAMES, entities: number, work: PeerWork): Contestant {
  const written = GAMES[kind](entities, work);
  const game = work === 'equal' ? hashingSeldom(written) : written;
  const engine = new RollbackEngine({ game, localPlayerId: LOCAL, inputPredictor: { predict: () => NO_PUSH } });
  engine.addPlayer(REMOTE, asTick(0));
  return {
    play(steps) {
      for (let left = steps; left > 0; left--) {
        const step = engine.currentTick;
        engine.setLocalInput(step, NO_PUSH);
        if (step >= LATE) engine.receiveRemoteInput(REMOTE, asTick(step - LATE), Uint8Array.of(pushAt(step - LATE)));
        engine.tick();
      }
    },
    fields: game.fields,
  };
}
