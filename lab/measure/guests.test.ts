import { expect, test } from 'vitest';
import { emulatingGuests } from './guests.ts';
import { measureCell, measureMatch } from './index.ts';
import { ASKED, quietMatch } from './record.fixture.ts';

const PHONE = { userAgent: 'a phone', score: 500, roundTrip: 1, clockError: 0.5, timerGrain: 0.1 };

/** Player 1 is the guest, on a host of score 2,000. Its work is 10 ms a second, and so is that of the host's page. */
async function playWith(guest, alterTwin = () => {}) {
  const played = [];
  const play = async (plan) => {
    const { record } = quietMatch();
    const { browser, client } = plan.players[1];
    if (browser) record.players[1].guest = guest;
    for (const event of record.players[1].events)
      if ('waited' in event) event.waited = 10 * (client.device.slowdown - 1);
    if (!browser) alterTwin(record);
    played.push(plan);
    return { measurement: measureMatch(plan, record, null, 'browser') };
  };
  const { plan } = quietMatch();
  Object.assign(plan.players[1], { browser: 'guest', guest: 0 });
  const { measurement } = await emulatingGuests({ score: 2000, play }).play({ ...plan, kind: 'zerolag' });
  return { played, cell: measureCell(ASKED, [measurement]).cell };
}

test("a guest's cost stands beside that of the same match, throttled to its score", async () => {
  const { played, cell } = await playWith(PHONE);
  expect(played[1].players[1]).toMatchObject({ client: { device: { score: 500, slowdown: 4 } } });
  expect(played[1].players[0]).toEqual(played[0].players[0]);
  expect(cell).toMatchObject({ status: 'ok', warnings: [], metrics: { cpuMsPerSecond: 10 } });
  expect(cell.players.map(({ guest }) => guest)).toEqual([undefined, { ...PHONE, measuredCpu: 10, emulatedCpu: 40 }]);
});

test('a guest that is faster than the host is not emulated', async () => {
  const { played, cell } = await playWith({ ...PHONE, score: 2300 });
  expect(played).toHaveLength(1);
  expect(cell.players[1].guest).toMatchObject({ measuredCpu: 10, emulatedCpu: null });
  expect(cell.warnings).toEqual([expect.stringContaining('faster than this host')]);
});

test('an emulation that is invalid gives no figure', async () => {
  const { cell } = await playWith(PHONE, (record) => record.disturbances.push('Timers ran late.'));
  expect(cell).toMatchObject({ status: 'ok', warnings: [expect.stringMatching(/left out: Timers ran late/)] });
  expect(cell.players[1].guest.emulatedCpu).toBeNull();
});

test("a guest's slow network, uncertain clock and coarse timer are each warned of", async () => {
  const { cell } = await playWith({ ...PHONE, roundTrip: 12, clockError: 6, timerGrain: 1 });
  expect(cell.warnings).toEqual(
    [/adds about 12 ms/, /within 6 ms/, /ticks in 1 ms/].map((text) => expect.stringMatching(text)),
  );
});
