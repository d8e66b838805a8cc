import { UNTHROTTLED } from '../../clients/internal.ts';
import { matchSettings } from '../../engine/internal.ts';
import { perfectLink } from '../../netem/index.ts';
import { measureCell, measureMatch } from './index.ts';

export const MEASURED = { from: 1000, to: 3000 };

export const ASKED = {
  id: 'a',
  params: {},
  runner: 'browser',
  conditions: { fingerprint: 'f', duration: 2000, warmup: 1000, players: [], events: [] },
  settings: { game: 'none', gameOptions: {}, transport: 'webrtc', engine: {} },
  playable: null,
};

function direction() {
  return {
    ...{ sent: 1000, lost: 0, overflow: 0, expectedLost: 0, expectedLostVariance: 0 },
    delay: { expectedP50: 40, achievedP50: 41, achievedMean: 41 },
    ...{ lateness: null, deliveredPackets: 1500, deliveredBytes: 120_000, seconds: [] },
  };
}

function windows() {
  return [0, 1000, 2000].flatMap((from) => {
    const span = { from, to: from + 1000 };
    const work = { step: 6, copy: 3, hash: 1 };
    return [
      { kind: 'simulatorWindow', ...span, steps: 120, neverIdle: false, work, waited: 0 },
      { kind: 'sessionWindow', ...span, bytesUp: 500, bytesDown: 700, work: { network: 2, view: 4 } },
    ];
  });
}

/** A written-out record of a sound, uneventful duel with 1 s of warm-up and 2 s measured, for a test to alter. */
export function quietMatch() {
  const traffic = () => ({ packetsIn: 1500, bytesIn: 30_000, packetsOut: 1500, bytesOut: 30_000 });
  const plan = {
    game: 'none',
    settings: matchSettings({ endStep: 180 }),
    transport: 'webrtc',
    relaySimulates: false,
    players: [0, 1].map((player) => ({
      client: { player, seed: 1, device: { ...UNTHROTTLED }, script: [], measured: MEASURED, freezes: [] },
      link: { base: perfectLink(), changes: [], seed: 1, traceShift: 0, measureFrom: 1000, measureTo: 3000 },
    })),
  };
  const record = {
    failure: null,
    disturbances: [],
    relay: [
      { kind: 'hashChecked', at: 3300, step: 180, player: 1, against: 0, equal: true },
      { kind: 'ended', at: 3400, traffic: [traffic(), traffic()] },
    ],
    players: [0, 1].map(() => ({
      events: windows(),
      record: { finished: true, sightings: [], hashes: [{ step: 180, hash: 0xabc }], evidence: [], traffic: traffic() },
      link: { backEnd: 'proxy', up: direction(), down: direction(), approximations: [] },
    })),
  };
  return { plan, record };
}

/** The events of one command of its author's, with its outcome. */
export function command(sequence, scheduledAt, late, outcome) {
  const at = scheduledAt + 100;
  const ends =
    outcome === 'dropped' || outcome === 'unresolved'
      ? { kind: outcome }
      : { kind: 'verdict', verdict: outcome, step: 0 };
  return [
    { kind: 'issued', at: scheduledAt, scheduledAt, sequence, command: 'act', late, step: 0 },
    { ...ends, at, sequence },
  ];
}

export function measure(...matches) {
  return measureCell(
    ASKED,
    matches.map(({ plan, record }) => measureMatch(plan, record, null, 'browser')),
  );
}

/** The cell of a quiet match in which player 0 also reported these events. */
export function cellWith(events, change = () => {}) {
  const match = quietMatch();
  match.record.players[0].events.push(...events);
  change(match);
  return measure(match).cell;
}

export function simulatorWindows({ record }, player) {
  return record.players[player].events.filter(({ kind }) => kind === 'simulatorWindow');
}
