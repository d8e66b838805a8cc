import arena from '../../../clients/arena/index.ts';
import { UNTHROTTLED } from '../../../clients/internal.ts';
import { matchSettings } from '../../../engine/internal.ts';
import { resolveNetwork } from '../../../netem/index.ts';
import { simulateMatch } from './index.ts';

const linkOf = (network) => resolveNetwork(network, { baseDir: '.' }).spec;

/** A match plan from a few words. Times are ms; a player is `{ network, device, script, freezes, changes, stay }`. */
export function planOf({
  module = arena,
  seconds = 10,
  warmup = 1000,
  seed = 1,
  engine = {},
  transport = 'webrtc',
  relaySimulates = false,
  players = [{}, {}],
  spectators = [],
  ...everyone
} = {}) {
  const measured = { from: warmup, to: warmup + seconds * 1000 };
  const endStep = Math.round((measured.to * (engine.stepRate ?? 60)) / 1000);
  const watching = spectators.map((own) => ({ ...own, script: [], stay: { joinAt: warmup } }));
  const clients = [...players, ...watching].map((own, player) => {
    const {
      network,
      device,
      script = Object.values(module.bots)[0],
      freezes = [],
      changes = [],
      stay = {},
    } = { ...everyone, ...own };
    return {
      client: { player, seed, device: { ...UNTHROTTLED, ...device }, script, measured, freezes, ...stay },
      link: {
        base: linkOf(network),
        changes: changes.map(({ from, to, network }) => ({ from, to, spec: linkOf(network) })),
        seed: seed * 16 + player,
        traceShift: 0,
        measureFrom: measured.from,
        measureTo: measured.to,
      },
    };
  });
  return {
    kind: 'zerolag',
    game: module.game.name,
    settings: matchSettings({ players: players.length, seed, endStep, ...engine }),
    transport,
    relaySimulates,
    players: clients.slice(0, players.length),
    ...(spectators.length > 0 && { spectators: clients.slice(players.length) }),
  };
}

export function play(options = {}) {
  const plan = planOf(options);
  const module = options.module ?? arena;
  return { plan, game: module.game, record: simulateMatch(plan, module) };
}

/** Links on which repeats can fill a data channel, each with its round trip in ms. */
export const BAD_LINKS = [
  { name: '300 ms with 10% loss', rtt: 300, network: { rtt: '300ms', loss: '10%' } },
  { name: '480 ms with 1% loss', rtt: 480, network: { rtt: '480ms', loss: '1%' } },
  { name: '480 ± 35 ms with 5% loss', rtt: 480, network: { rtt: '480ms', jitter: '35ms', loss: '5%' } },
  { name: '3g', rtt: 400, network: '3g' },
];

/** How long each command that was issued between two match times took to reach another player. */
export function deliveryTimes({ players }, from, to) {
  const eventsOf = ({ events }, wanted) => events.filter(({ kind }) => kind === wanted);
  const issuedAt = players.map((own) => new Map(eventsOf(own, 'issued').map(({ sequence, at }) => [sequence, at])));
  return players
    .flatMap((own) => eventsOf(own, 'received'))
    .map(({ at, player, sequence }) => [issuedAt[player].get(sequence), at])
    .flatMap(([sentAt, at]) => (sentAt >= from && sentAt < to ? [at - sentAt] : []));
}
