import { expect, it, onTestFinished } from 'vitest';
import { folderWith } from '../../../lab/plan/experiment/experiment.fixture.ts';
import { RelayControl } from '../../../relay/index.ts';
import { zerolag } from '../zerolag.fixture.ts';
import { until } from './relay.fixture.ts';
import { ANY_PORTS, serveRelay } from './served.fixture.ts';

/** A relay that SIGTERM has set draining, with one match on. */
async function drainingRelay() {
  const served = await serveRelay();
  const control = new RelayControl(served.addresses.control);
  onTestFinished(() => control.close());
  const ticket = await control.createMatch({ game: 'arena' });
  served.child.kill('SIGTERM');
  await until(async () => expect(await control.health()).toBe(false));
  return { ...served, control, ticket };
}

it('drains on SIGTERM, ends with its last match, and logs JSON with no token in it', async () => {
  const { child, log, control, ticket } = await drainingRelay();
  expect((await control.stats()).matches).toBe(1);
  await control.endMatch(ticket.id);
  const { exitCode, stdout } = await child;
  expect(exitCode).toBe(0);
  expect(log.map(({ msg }) => msg)).toEqual(['listening', 'match created', 'draining', 'match ended', 'closed']);
  expect(stdout).not.toContain(ticket.tokens[0]);
});

it('stops at once on a second SIGTERM', async () => {
  const { child, log } = await drainingRelay();
  child.kill('SIGTERM');
  expect((await child).exitCode).toBe(0);
  expect(log.find(({ msg }) => msg === 'match ended')).toMatchObject({ reason: 'shutdown' });
});

it.each([
  [['--control-host', '0.0.0.0'], /needs a token/],
  [['--tls-cert', 'cert.pem'], /both --tls-cert and --tls-key/],
  [['--public-ip', '::1', '--public-ip', 'example.com'], /example.com is no IP address/],
  [['--simulate', '10'], /no unit/],
])('refuses %j with its cause', async (flags, message) => {
  const refusal = await zerolag(folderWith(), 'relay', ...ANY_PORTS, ...flags);
  expect(refusal).toMatchObject({ exitCode: 2, stderr: expect.stringMatching(message) });
});
