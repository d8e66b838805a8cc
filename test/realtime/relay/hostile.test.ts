import fc from 'fast-check';
import { expect, it, onTestFinished } from 'vitest';
import { encodeClientUpdate, encodeHello, encodeSentCommand, matchRules } from '../../../engine/internal.ts';
import {
  bareClient,
  bot,
  openRelay,
  scraped,
  TRANSPORTS,
  tally,
  until,
  watchedMatch,
} from '../../e2e/relay/relay.fixture.ts';

const update = (parts) => encodeClientUpdate({ logCount: 0, ackMask: [], hashes: [], commands: [], ...parts });
const add = (sequence, step, type = 2) =>
  update({ commands: [encodeSentCommand({ sequence, step, type, payload: Uint8Array.of(1) })] });

/** Three honest matches, one on each transport. Resolves when they are over. */
async function playHonestMatches(control, addresses) {
  const matches = await Promise.all(
    TRANSPORTS.map(() => watchedMatch(control, { endStep: 120 }, { simulate: 'always' })),
  );
  await Promise.all(
    matches.flatMap(({ tokens }, index) => tokens.map((token) => bot(addresses, TRANSPORTS[index], token))),
  );
  const outcomes = await Promise.all(matches.map(({ outcome }) => outcome));
  const all = (kind) => matches.flatMap((match) => match.ofKind(kind));
  return {
    reasons: outcomes.map(({ reason }) => reason),
    unequalHashes: all('hashChecked').filter(({ equal }) => !equal).length,
    lastHashes: all('hashChecked').filter(({ step }) => step === 120).length,
    timeouts: all('logged').filter(({ entry }) => entry.verdict !== 'onTime').length,
  };
}

/** Plays alone in its own match, and sends all that it should not until the test ends. */
async function misbehave(control, addresses, transport) {
  const match = await watchedMatch(control, { players: 1 });
  const elsewhere = await watchedMatch(control);
  const [token] = match.tokens;
  let client = await bareClient(addresses, transport, token);
  const ready = update({ ready: matchRules(tally, (await client.greet()).settings).fingerprint });
  await until(() => {
    client.send(ready);
    expect(match.ofKind('started')).toHaveLength(1);
  });
  const garbage = fc.sample(fc.uint8Array({ minLength: 1, maxLength: 300, size: 'max' }), { seed: 1, numRuns: 20 });
  client.send(encodeHello(elsewhere.tokens[1], 0));
  const forged = [encodeHello(token, 0), add(1, 0, 0), add(2, 0, 1), add(3, 2 ** 30)];
  let sequence = 10;
  let isOn = true;
  onTestFinished(() => {
    isOn = false;
  });
  (async () => {
    while (isOn) {
      const flood = Array.from({ length: 40 }, () => add(sequence++, 0));
      for (const packet of [...forged, ...garbage, add(0, 0), ...flood]) client.send(packet);
      await new Promise((resolve) => setTimeout(resolve, 5));
      if (isOn && client.isClosed) client = await bareClient(addresses, transport, token).catch(() => client);
    }
  })();
  return { match, elsewhere };
}

it('keeps other matches as they were while clients send garbage, floods, forged players and old packets', async () => {
  const { control, addresses } = await openRelay();
  const undisturbed = await playHonestMatches(control, addresses);
  expect(undisturbed).toMatchObject({ reasons: Array(3).fill('finished'), unequalHashes: 0, lastHashes: 6 });

  const hostile = await Promise.all(TRANSPORTS.map((transport) => misbehave(control, addresses, transport)));
  const disturbed = await playHonestMatches(control, addresses);
  expect({ ...disturbed, timeouts: 0 }).toEqual({ ...undisturbed, timeouts: 0 });
  expect(disturbed.timeouts).toBeLessThanOrEqual(undisturbed.timeouts);

  for (const { match, elsewhere } of hostile) {
    const refusals = match.ofKind('refused').map(({ reason }) => reason);
    expect([...new Set(refusals)]).toEqual(expect.arrayContaining(['malformed', 'unknownCommand', 'futureStep']));
    expect(match.ofKind('logged').filter(({ entry }) => entry.type === 2 && entry.sequence === 0)).toHaveLength(1);
    expect(elsewhere.events).toEqual([]);
  }
  await until(async () => {
    expect(await scraped(addresses, 'zerolag_connections_dropped_total{reason="flood"}')).toBeGreaterThanOrEqual(3);
  });
});
