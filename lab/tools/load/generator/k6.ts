// The k6 script. `bundleLoadScript` joins it with the engine's session and writes the plan into it.
import execution from 'k6/execution';
import { Counter, Trend } from 'k6/metrics';
import grpc from 'k6/net/grpc';
import type * as websockets from 'k6/websockets';
import { latecomersAmong } from '../../../plan/match-plan.ts';
import {
  endOf,
  type GeneratorLine,
  LINE_PREFIX,
  type LoadPlan,
  PATIENCE,
  type SliceCounts,
  slotCount,
} from './plan.ts';
import type { Line } from './player.ts';
import { playSlot, type Ticket } from './slot.ts';

declare const ZEROLAG_PLAN: LoadPlan;
const plan = ZEROLAG_PLAN;
const { ZEROLAG_CONTROL, ZEROLAG_RELAY, ZEROLAG_CONTROL_TOKEN, ZEROLAG_LINES } = __ENV;

export const options = {
  scenarios: {
    matches: { executor: 'per-vu-iterations', vus: slotCount(plan), maxDuration: endOf(plan) + 5 * PATIENCE },
  },
  summaryTrendStats: ['med', 'p(95)', 'p(99)', 'max'],
  // Tags cost CPU on every message.
  systemTags: [],
  thresholds: ZEROLAG_LINES ? {} : { load_errors: ['count==0'], lost_commands: ['count==0'] },
};

/** The module lost its `experimental` in the course of k6 1.x. */
function loadWebSockets(): typeof websockets {
  try {
    return require('k6/websockets');
  } catch {
    return require('k6/experimental/websockets');
  }
}

const { WebSocket } = loadWebSockets();
const control = new grpc.Client();
const trends = {
  latencies: new Trend('forwarding_latency', true),
  lags: new Trend('generator_lag', true),
  joinTimes: new Trend('join_time', true),
};
const counters = {
  sent: new Counter('commands'),
  late: new Counter('relay_timeouts'),
  lost: new Counter('lost_commands'),
};
const errors = new Counter('load_errors');

export default async function (): Promise<void> {
  const slot = execution.vu.idInTest - 1;
  const origin = execution.scenario.startTime;
  // Each reading of `execution.instance` builds an object, at ten times the cost of its clock.
  const { instance } = execution;
  // `Date.now` has whole milliseconds only.
  const offset = instance.currentTestRunDuration - (Date.now() - origin);
  const now = (): number => instance.currentTestRunDuration - offset;
  if (slot === 0) print({ origin });
  const endMatch = (id: string): Promise<unknown> => call('EndMatch', { id });
  // To `zerolag load` if that started k6, and else to k6's own metrics.
  const report = ZEROLAG_LINES ? (tally: SliceCounts): void => print({ tally }) : addToMetrics;
  await playSlot(plan, slot, { now, createMatch, admit, endMatch, connect, report });
  control.close();
  print({ finishedSlot: slot });
}

function print(line: GeneratorLine): void {
  if (ZEROLAG_LINES) console.log(LINE_PREFIX + JSON.stringify(line));
}

function addToMetrics(tally: SliceCounts): void {
  for (const name of ['latencies', 'lags', 'joinTimes'] as const)
    for (const sample of tally[name]) trends[name].add(sample);
  for (const name of ['sent', 'late', 'lost'] as const) counters[name].add(tally[name]);
  errors.add(tally.errors.length);
  for (const error of tally.errors) console.error(error);
}

let isConnected = false;

async function call(method: string, request: object): Promise<unknown> {
  const metadata = ZEROLAG_CONTROL_TOKEN ? { authorization: `Bearer ${ZEROLAG_CONTROL_TOKEN.trim()}` } : {};
  const plaintext = !ZEROLAG_RELAY.startsWith('wss:');
  if (!isConnected) control.connect(ZEROLAG_CONTROL, { plaintext, reflect: true, timeout: PATIENCE });
  isConnected = true;
  const params = { metadata, timeout: PATIENCE };
  const response = await control.asyncInvoke(`zerolag.relay.v1.Relay/${method}`, request, params);
  if (response.status !== grpc.StatusOK) throw new Error((response.error as { message: string }).message);
  return response.message;
}

function createMatch(): Promise<Ticket> {
  const { settings, rules, game, simulate } = plan;
  const latecomers = latecomersAmong(plan.stays, plan.spectators);
  return call('CreateMatch', {
    // A relay of release 0.1 knows neither field.
    ...(latecomers.emptySeats.length + latecomers.maxSpectators > 0 && latecomers),
    settingsJson: JSON.stringify(settings),
    rulesJson: JSON.stringify(rules),
    game: game ?? '',
    ...(typeof simulate === 'number' ? { share: simulate } : { mode: simulate }),
  }) as Promise<Ticket>;
}

function admit(id: string, seat?: number): Promise<{ token: string }> {
  return (seat === undefined ? call('AdmitSpectator', { id }) : call('AdmitPlayer', { id, seat })) as Promise<{
    token: string;
  }>;
}

function connect(_token: string, onPacket: (bytes: Uint8Array) => void, onClose: () => void): Promise<Line> {
  return new Promise((resolve, reject) => {
    const socket = new WebSocket(ZEROLAG_RELAY);
    const deadline = setTimeout(() => {
      reject(new Error('the relay did not answer'));
      socket.close();
    }, PATIENCE);
    socket.binaryType = 'arraybuffer';
    socket.onmessage = (event) => onPacket(new Uint8Array(event?.data as ArrayBuffer));
    socket.onerror = (event) => reject(new Error(event?.error));
    socket.onclose = () => {
      clearTimeout(deadline);
      onClose();
    };
    socket.onopen = () => {
      clearTimeout(deadline);
      // k6 throws on sending to a closed socket.
      const send = (bytes: Uint8Array<ArrayBuffer>): unknown => socket.readyState === 1 && socket.send(bytes.buffer);
      resolve({ send, close: () => socket.close() });
    };
  });
}
