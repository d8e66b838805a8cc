import { expect, test } from 'vitest';
import { playUntil, TestMatch } from '../match.fixture.ts';
import { tally } from '../tally.fixture.ts';

const corruptedAt = (badStep) => ({
  ...tally,
  step(state, commands, context) {
    tally.step(state, commands, context);
    if (context.step + 1 === badStep) state.players.at(1).abilities += 1000;
  },
});

test('a field corrupted on one client in minute 5 is a desync, with the step and the field', () => {
  const badStep = 5 * 3600 + 13;
  const match = new TestMatch({ endStep: badStep + 300, rtt: 80, games: [tally, corruptedAt(badStep)] }).start();
  playUntil(match, 303_000, { period: 500 });
  const { desync } = match.finish();
  const truth = match.canonical(badStep).players.at(1).abilities;
  expect(match.eventsOf('desync')).toMatchObject([{ step: badStep + 7, atFault: null }]);
  expect(desync).toEqual({
    player: 1,
    step: badStep,
    lastGoodStep: badStep - 1,
    differences: [{ path: 'players[1].abilities', expected: String(truth), actual: String(truth + 1000) }],
  });
  expect(match.seats.map((seat) => seat.eventsOf('desync').length)).toEqual([1, 1]);
});

test.each([0, 1, 2])('a relay that simulates names player %i as the one at fault', (culprit) => {
  const games = [0, 1, 2].map((player) => (player === culprit ? corruptedAt(33) : tally));
  const match = new TestMatch({ players: 3, endStep: 120, rtt: 80, games, simulates: true }).start();
  match.finish();
  expect(match.eventsOf('desync')).toMatchObject([{ step: 40, atFault: culprit }]);
});

test('a desync in the very last step is found, although the packet that first told of it is lost', () => {
  const delays = ({ side, at }) => (side === 'up' && at > 2000 && at < 3000 ? [] : [20]);
  const match = new TestMatch({ endStep: 123, delays, games: [tally, corruptedAt(123)] }).start();
  expect(match.finish().desync).toMatchObject({ player: 1, step: 123 });
  expect(match.eventsOf('desync')).toMatchObject([{ step: 123 }]);
});

test('steps sealed while a slow wave is still behind them raise no alarm', () => {
  const match = new TestMatch({ endStep: 600, rtt: 120, simulates: true }).start();
  const slow = match.seats[1];
  slow.simulatorPaused = true;
  // One unit of work for each 20 ms: the wave falls ever further behind the seals, with late commands behind it.
  while (match.at < 8000) {
    playUntil(match, match.at + 21, { period: 20 });
    slow.simulator.advance();
  }
  expect(slow.simulator.cursor).toBeLessThan(match.seats[0].hashes.at(-1).step - 60);
  slow.simulatorPaused = false;
  expect(match.finish()).toMatchObject({ desync: null, checks: 120 });
  expect(match.eventsOf('desync')).toEqual([]);
  expect(match.eventsOf('hashChecked').length).toBeGreaterThan(60);
});

test('a client with other declarations is turned away before the start', () => {
  const other = { ...tally, commands: { ...tally.commands, taunt: tally.commands.shoot } };
  const match = new TestMatch({ games: [tally, other] }).run(5000);
  expect(match.seats[1].eventsOf('closed')).toMatchObject([{ rejection: expect.stringContaining('same build') }]);
  expect(match.eventsOf('started')).toEqual([]);
});
