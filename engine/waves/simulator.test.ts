import { expect, test } from 'vitest';
import { LinearRun, matchSettings, outputAsMessages, Simulator, snapshotsOf } from '../internal.ts';
import { STEP, TestMatch } from '../match.fixture.ts';
import { tally } from '../tally.fixture.ts';

const shot = (step, sequence = 0) => ({ player: 1, sequence, step, type: 2, payload: new Uint8Array(0) });

function open(chosen = {}, game = tally) {
  const settings = matchSettings(chosen);
  const messages = [];
  const simulator = new Simulator(
    game,
    settings,
    outputAsMessages((message) => messages.push(message)),
  );
  const send = (...inputs) => {
    for (const input of inputs) simulator.receive(input);
  };
  /** Sends the inputs, then works until idle. Gives the units of work, but for snapshots. */
  const run = (...inputs) => {
    send(...inputs);
    const units = [];
    for (let work = simulator.advance(); work !== 'idle'; work = simulator.advance()) units.push(work);
    return units.filter((work) => work !== 'snapshot');
  };
  const of = (kind) => messages.filter((message) => message.kind === kind);
  const shotsIn = ({ words }) => {
    const model = snapshotsOf(tally, settings).layout.createModel();
    model.words.set(words);
    return model.state.shots;
  };
  return { simulator, settings, send, run, of, shotsIn };
}

const present = (step) => ({ kind: 'present', step });
const seal = (step) => ({ kind: 'seal', step });
const add = (command) => ({ kind: 'add', command });
const remove = (command) => ({ kind: 'remove', command });
const steps = (count) => Array(count).fill('step');

test('with no commands no step is resimulated; one that is 7 steps late resimulates 7', () => {
  const { simulator, run } = open();
  for (let step = 1; step <= 30; step++) expect(run(present(step))).toEqual(['step', 'publish']);
  expect(run(add(shot(23)))).toEqual(['rewind', ...steps(7), 'publish']);
  expect(simulator.rewindDepth).toBe(7);
});

test('a running wave absorbs a command ahead of its cursor', () => {
  const { simulator, send, run, of, shotsIn } = open();
  send(present(10));
  while (simulator.cursor < 4) simulator.advance();
  expect(run(add(shot(4)))).toEqual([...steps(6), 'publish']);
  expect(of('wave').map(shotsIn)).toEqual([1]);
});

test('a command behind the cursor lets the wave finish, and starts the next', () => {
  const { simulator, send, run, of, shotsIn } = open();
  send(present(10));
  while (simulator.cursor < 4) simulator.advance();
  expect(run(add(shot(3)))).toEqual([...steps(6), 'publish', 'rewind', ...steps(7), 'publish']);
  expect(of('wave').map(shotsIn)).toEqual([0, 1]);
});

test('a sealed step is not hashed until a clean wave has passed it', () => {
  const { simulator, settings, send, run, of } = open();
  send(present(30));
  while (simulator.cursor < 15) simulator.advance();
  run(add(shot(5)), seal(20));
  const linear = new LinearRun(tally, settings);
  linear.add(shot(5));
  const truth = [10, 20].map((step) => {
    linear.advanceTo(step);
    return { step, hash: linear.hash() };
  });
  expect(of('hash')).toMatchObject(truth);
});

test('past the history’s cap it keeps its last clean state, and still converges', () => {
  const { simulator, settings, run, of } = open({ historySteps: 16 });
  run(present(500));
  expect(simulator.history.newest).toBe(16);
  run(add(shot(400)), seal(490));
  const linear = new LinearRun(tally, settings);
  linear.add(shot(400));
  linear.advanceTo(490);
  expect(of('hash').at(-1)).toMatchObject({ step: 490, hash: linear.hash() });
});

test('snapshots come from a pool, and the seal sends them back', () => {
  const { simulator, run } = open();
  const buffers = new Set();
  for (let step = 20; step < 2000; step++) {
    run(present(step), add(shot(step - 6, step)), seal(step - 12), { kind: 'agreed', step: step - 12 });
    buffers.add(simulator.history.at(step - 1).words);
  }
  expect(buffers.size).toBeLessThanOrEqual(21);
});

test('the model is mortified before it is overwritten, and enlivened after', () => {
  const calls = [];
  const watched = {
    ...tally,
    enliven: (state) => calls.push(`enliven ${state.shots}`),
    mortify: (state) => calls.push(`mortify ${state.shots}`),
  };
  const { run } = open({}, watched);
  run(add(shot(8)), present(10));
  run(add(shot(3, 1)));
  expect(calls).toEqual(['enliven 0', 'mortify 1', 'enliven 0']);
});

test('an effect is predicted once over many waves, then confirmed once, even if it moves to another step', () => {
  const { run, of } = open();
  run(add(shot(5)), present(10));
  run(remove(shot(5)));
  run(add(shot(7)));
  run(present(20), seal(15));
  expect(of('effect').map(({ effect }) => [effect.key, effect.fate])).toEqual([
    ['shot:1:0', 'predicted'],
    ['shot:1:0', 'confirmed'],
  ]);
});

test('the effect of a cancelled command is revoked once', () => {
  const { run, of } = open();
  run(add(shot(5)), present(10));
  run(remove(shot(5)), seal(6));
  run(present(40), seal(30));
  expect(of('effect').map(({ effect }) => effect.fate)).toEqual(['predicted', 'revoked']);
});

test('an exception in the game names its step and seed', () => {
  const step = (_state, _commands, context) => {
    if (context.step === 12) throw new Error('boom');
  };
  expect(() => open({ seed: 77 }, { ...tally, step }).run(present(20))).toThrow('at step 12 with seed 77: Error: boom');
});

test('after a predicted shot is cancelled, the next one gets the entity id of a linear replay', () => {
  let uplink = 400;
  const match = new TestMatch({ endStep: 180, delays: ({ side, at }) => [side === 'up' && at >= 0 ? uplink : 10] });
  const [author] = match.start().run(STEP).seats;
  const bulletIds = () => {
    author.client.frame(author.now);
    return [...author.client.view.state.bullets].map(({ id }) => id);
  };
  author.issue('shoot');
  match.run(100);
  expect(bulletIds()).toEqual([0]);
  match.run(1000);
  expect(bulletIds()).toEqual([]);
  uplink = 10;
  author.issue('shoot');
  expect(match.finish().desync).toBeNull();
  expect(match.verdicts.map(({ verdict }) => verdict)).toEqual(['cancelled', 'onTime']);
  expect(bulletIds()).toEqual([0]);
  expect([...match.canonical().bullets].map(({ id }) => id)).toEqual([0]);
});
