import { onTestFinished, vi } from 'vitest';
import { openTransport } from '../../../clients/node/internal.ts';
import { command, defineGame, t } from '../../../engine/index.ts';
import { decodeRelayPacket, encodeHello } from '../../../engine/internal.ts';
import { RelayControl, startRelay } from '../../../relay/index.ts';
import { joinMatch } from './join-match.fixture.ts';

export const TRANSPORTS = ['websocket', 'udp', 'webrtc'] as const;

/** Its state depends on every command, on its player and on its step. */
export const tally = defineGame({
  name: 'tally',
  options: { throwsAt: -1 },
  commands: { add: command({ amount: t.u8 }) },
  state: () => t.struct({ total: t.i32 }),
  setup() {},
  step(state, commands, { step, options }) {
    if (step === options.throwsAt) throw new Error('the game has a bug');
    for (const each of commands) {
      if (each.type === 'add') state.total = (state.total * 31 + each.args.amount + each.player + step) % 1_000_003;
    }
  },
});

export const until = (check, timeout = 15_000) => vi.waitFor(check, { timeout, interval: 10 });

/** A relay in this process with the game `tally`, closed when the test ends. */
export async function openRelay(options = {}, access = {}) {
  const relay = await startRelay({ games: [tally], ...options });
  const control = new RelayControl(relay.addresses.control, { token: options.controlToken, ...access });
  onTestFinished(async () => {
    await relay.close();
    control.close();
  });
  return { relay, control, addresses: relay.addresses };
}

/** A match with its events so far. A long timeout keeps a busy host from making commands late. */
export async function watchedMatch(control, settings = {}, request = {}) {
  const chosen = { startLead: 0, timeout: 500, ...settings };
  const ticket = await control.createMatch({ game: 'tally', settings: chosen, ...request });
  const events = [];
  const { outcome } = await control.watchMatch(ticket.id, (event) => events.push(event));
  return { ...ticket, events, outcome, ofKind: (kind) => events.filter((event) => event.kind === kind) };
}

/** A whole client that issues a command every 40 ms. */
export async function bot(relay, transport, token) {
  const events = [];
  const joined = await joinMatch(tally, { relay, transport, token, onEvent: (event) => events.push(event) });
  const issued = [];
  const timer = setInterval(() => {
    const sent = joined.client.issue('add', { amount: issued.length % 256 }, performance.now());
    if (sent) issued.push(sent);
  }, 40);
  onTestFinished(() => {
    clearInterval(timer);
    joined.close();
  });
  return { ...joined, events, issued };
}

/** A bare transport, for a test that writes its own packets. */
export async function bareClient(relay, transport, token) {
  const client = { packets: [], isClosed: false };
  const opened = await openTransport(transport, {
    relay,
    token,
    signal: AbortSignal.timeout(15_000),
    onPacket: (bytes) => client.packets.push(decodeRelayPacket(bytes)),
    onClose: () => Object.assign(client, { isClosed: true }),
  });
  onTestFinished(() => opened.close());
  /** Says hello until the relay answers. */
  const greet = (as = token) =>
    until(() => {
      if (client.packets.length > 0) return client.packets[0];
      opened.send(encodeHello(as, 0));
      throw new Error('no answer');
    });
  return Object.assign(client, { send: opened.send, close: opened.close, greet });
}

/** One sample of the relay's Prometheus page; 0 if it is absent. */
export async function scraped({ metrics }, series) {
  const page = await (await fetch(`http://${metrics.host}:${metrics.port}/metrics`)).text();
  const line = page.split('\n').find((each) => each.startsWith(`${series} `));
  return Number(line?.slice(series.length) ?? 0);
}
