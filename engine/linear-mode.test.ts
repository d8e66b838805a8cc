import { describe, expect, test } from 'vitest';
import { matchSettings, SinglePlayer, syncTest, Timeline } from './internal.ts';
import { menagerie } from './menagerie.fixture.ts';
import { tally } from './tally.fixture.ts';

test('commands of a step run by player, rotated by the step, then by sequence number', () => {
  const orderAt = (step) => {
    const timeline = new Timeline(3);
    for (const id of ['1.2', '0.9', '2.0', '1.1']) {
      const [player, sequence] = id.split('.').map(Number);
      timeline.add({ type: 'shoot', player, sequence, step });
    }
    return timeline.at(step).map(({ player, sequence }) => `${player}.${sequence}`);
  };
  expect(orderAt(3)).toEqual(['0.9', '1.1', '1.2', '2.0']);
  expect(orderAt(4)).toEqual(['1.1', '1.2', '2.0', '0.9']);
});

test('a single player’s command shows at once, runs in the next step and confirms its effect', () => {
  const fates = [];
  const match = new SinglePlayer(tally, { onEffect: ({ fate }) => fates.push(fate) });
  match.frame(1001);
  match.issue('move', { to: 7 });
  match.issue('shoot', {});
  expect([match.frame(1005).state.players.at(0).at, match.state.players.at(0).at]).toEqual([7, 0]);
  match.frame(1020);
  expect(match.state.players.at(0)).toMatchObject({ present: true, at: 7 });
  expect([match.step, fates]).toEqual([61, ['predicted', 'confirmed']]);
});

test('arguments that the declaration cannot hold are refused where they are issued', () => {
  const match = new SinglePlayer(tally);
  expect(() => match.issue('move', { to: -1 })).toThrow(/to/);
  expect(() => match.issue('leave', {})).toThrow('declares no command "leave"');
});

describe('synctest', () => {
  const commands = [40, 90].map((step, sequence) => ({
    player: 0,
    sequence,
    step,
    type: 2,
    payload: new Uint8Array(0),
  }));
  const faultOf = (load) =>
    syncTest({ straight: load(), rolledBack: load(), settings: matchSettings(), commands, steps: 120, depth: 8 }).fault;
  const withStep = (extra) => ({
    ...tally,
    step(state, stepCommands, context) {
      tally.step(state, stepCommands, context);
      extra(state, stepCommands, context);
    },
  });

  test('passes a deterministic game', () => {
    expect(faultOf(() => tally)).toBeNull();
  });

  test('names the first step and the field of a counter kept outside the declaration', () => {
    const fault = faultOf(() => {
      let fired = 0;
      return withStep((state, stepCommands) => {
        if (stepCommands.length > 0) state.nextId = ++fired;
      });
    });
    expect(fault).toMatchObject({ step: 41, differences: [{ path: 'nextId', expected: '1' }] });
  });

  test('passes plain and custom state, and names a plain field that a variable outside it changes', () => {
    expect(faultOf(() => menagerie())).toBeNull();
    const fault = faultOf(() => {
      let calls = 0;
      return menagerie({ extra: ({ zoo }, { step }) => step === 50 && zoo.keepers[1].feed(++calls) });
    });
    expect(fault).toMatchObject({ step: 51, differences: [{ path: 'zoo.keepers[1].fed' }] });
  });

  const withBullets = (use) => () =>
    withStep(({ bullets }) => {
      bullets.clear();
      for (const id of [0, 1, 2]) bullets.push({ id, x: 0 });
      use(bullets, [...bullets]);
    });

  test.each([
    ['moved to another list', 0, (list, held) => [list.removeAt(0), list.push(held[0])]],
    ['read after an earlier one went', 2, (list, held) => [list.removeAt(1), list.add(), held[2].id]],
    ['written after a swap', 0, (list, held) => [list.swapRemove(0), held[0].x++]],
    ['read after a sweep', 1, (list, held) => [list.removeWhere(({ id }) => id === 1), held[1].id]],
    ['read after its slot was filled again', 0, (list, held) => [list.clear(), list.add(), held[0].id]],
  ])('reports an item that is %s', (_, index, use) => {
    expect(() => faultOf(withBullets(use))).toThrow(`bullets[${index}] was removed or moved after it was read`);
  });

  test('lets a game hold items that stay where they are, and read others again', () => {
    const use = (list, held) => {
      list.swapRemove(0);
      expect([held[1].id, list.at(0).id, list[1] === held[1]]).toEqual([1, 2, true]);
    };
    expect(faultOf(withBullets(use))).toBeNull();
  });

  test('lets a cache that `enliven` builds be keyed by the items', () => {
    const cached = () => {
      let seats;
      return {
        ...withStep((state) => (state.nextId += seats.get(state.players.at(1)))),
        enliven: ({ players }) => (seats = new Map([...players].map((player, seat) => [player, seat]))),
      };
    };
    expect(faultOf(cached)).toBeNull();
  });

  test('finds a flag that only a cancelled command would leave behind', () => {
    const fault = faultOf(() => {
      let hasFired = false;
      return withStep((state, stepCommands, { step }) => {
        hasFired ||= stepCommands.length > 0;
        if (step === 20 && hasFired) state.nextId = 500;
      });
    });
    expect(fault).toMatchObject({ step: 21, differences: [{ path: 'nextId', expected: '0', actual: '500' }] });
  });
});
