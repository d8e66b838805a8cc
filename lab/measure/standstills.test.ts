import { greatest, max, range } from 'd3-array';
import { expect, test } from 'vitest';
import arena from '../../clients/arena/index.ts';
import { stepAt, stepLength } from '../../engine/internal.ts';
import { largestError } from '../../reports/page/replay/largest-error.ts';
import { mispredictionOf, Playback, positionsOf } from '../../reports/page/replay/playback.ts';
import { play } from '../runners/sim/match.fixture.ts';
import { measureMatch, replayOf } from './index.ts';
import tug from './tug.fixture.ts';

const OUTAGE = { changes: [{ from: 2000, to: 4000, network: { rtt: '40ms', loss: '100%' } }] };
const MATCH = { seconds: 5, transport: 'udp', network: { rtt: '40ms' }, engine: { predictionLimit: 500 } };

function watched(options) {
  const { plan, record, game } = play({ ...MATCH, ...options });
  const { players, worst } = measureMatch(plan, record, game, 'sim');
  const standstills = players.map((player) => player.standstills);
  return { plan, game, worst, standstills, playback: new Playback(game, replayOf(plan, record, game), standstills) };
}

test.each([
  ['at the limit of its prediction', OUTAGE, 80],
  ['while it is frozen', { freezes: [{ from: 2000, to: 3000 }] }, 50],
])("the viewer's screen stands still %s, as the client's own did", (_, trouble, leastLag) => {
  const frames = [];
  const witness = () => (scene, _issue, now) =>
    frames.push({ now, step: scene.state.step, commands: scene.state.commands });
  const module = { ...tug, bots: { ...tug.bots, witness } };
  const { plan, playback, standstills } = watched({
    module,
    players: [{}, { ...trouble, script: { name: 'witness', reaction: 0 } }],
  });
  const lags = range(60, 360).map((step) => {
    playback.seek(step);
    const last = frames.findLastIndex(({ now }) => now <= step * stepLength(plan.settings));
    const { step: shown, commands } = playback.seen[1];
    // What has just arrived shows in the client's next frame, and a moving client is a step or two behind.
    const around = frames.slice(last, last + 2).map(({ now, ...state }) => state);
    if (playback.lagOf(1) > 2) expect(around).toContainEqual({ step: shown, commands });
    else expect(shown - around[0].step).toBeLessThanOrEqual(3);
    return playback.lagOf(1);
  });
  expect(max(lags)).toBeGreaterThan(leastLag);
  expect([standstills[0], lags.at(-1)]).toEqual([[], 0]);
});

test.each(['udp', 'webrtc'])('the viewer opens where a screen is furthest from the truth, over %s', (transport) => {
  const { plan, game, worst, playback } = watched({
    module: arena,
    transport,
    engine: { options: { entities: 2 } },
    players: [{}, OUTAGE],
  });
  const errors = range(360).map((step) => {
    playback.seek(step);
    const truth = positionsOf(game, playback.truth);
    return playback.seen.map((state) => mispredictionOf(positionsOf(game, state), truth).farthest);
  });
  const largest = max(greatest(errors, (each) => max(each)));
  const { at, player } = largestError(game, playback, worst);
  expect(errors[stepAt(plan.settings, at)][player]).toBe(largest);
  expect(largest).toBeGreaterThan(50);
});
