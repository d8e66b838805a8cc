import { expect, it } from 'vitest';
import { perfectLink } from '../../../netem/index.ts';
import { measureMatch } from '../../measure/index.ts';
import { quietMatch } from '../../measure/record.fixture.ts';
import { conduct } from './conductor.ts';

const never = () => new Promise(() => {});

/** Conducts one player through a match of no length, on parts that only note what they are asked. */
async function conductWith(faults = {}) {
  const steps = [];
  const part = (name, methods, results = {}) => ({
    failure: never,
    ...Object.fromEntries(
      [...methods, 'close'].map((method) => [
        method,
        async () => {
          steps.push(`${name}.${method}`);
          await faults[`${name}.${method}`]?.();
          return results[method];
        },
      ]),
    ),
  });
  const links = { open: async () => part('link', ['impair', 'start', 'lift', 'achieved']) };
  const open = async () => part('player', ['connect', 'join', 'start', 'finished', 'report'], { report: 'played' });
  const reports = await conduct(
    { links, patience: 1, clockLead: 0 },
    {
      openServer: async () => part('server', ['admit', 'start', 'finished', 'report'], { admit: {}, start: 0 }),
      entrants: () => [{ index: 0, transport: 'udp', link: { base: perfectLink() }, open }],
      liftAt: 0,
      finish: { limit: 100, missed: 'did not finish' },
      reportLimit: 10_000,
      reportsFailures: true,
    },
  );
  return { ...reports, steps };
}

it('connects over a perfect link, joins over the impaired one, and lifts it before the end', async () => {
  const { failure, steps } = await conductWith();
  expect(failure).toBeNull();
  expect(steps.join(' ')).toBe(
    'server.admit player.connect link.impair player.join server.start link.start player.start link.lift ' +
      'player.finished server.finished player.report link.achieved server.report player.close link.close server.close',
  );
});

it('names a player who misses a deadline, and still collects and closes every part', async () => {
  const { failure, players, steps } = await conductWith({ 'player.finished': never });
  expect([failure, players[0].report]).toEqual(['player 0 did not finish within 0.1 s', 'played']);
  expect(steps.slice(-3)).toEqual(['player.close', 'link.close', 'server.close']);
});

it('makes a warning of the match, and no failure, of a part that cannot be closed', async () => {
  const { failure, warnings } = await conductWith({ 'link.close': () => Promise.reject(new Error('it is busy')) });
  expect(failure).toBeNull();
  const { plan, record } = quietMatch();
  expect(measureMatch(plan, { ...record, warnings }, null, 'browser').warnings).toContain(
    "Cleaning up player 0's link failed: it is busy",
  );
});
