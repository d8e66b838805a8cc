import arena from '../../../clients/arena/index.ts';
import { UNTHROTTLED } from '../../../clients/internal.ts';
import { matchSettings } from '../../../engine/internal.ts';
import { resolveNetwork } from '../../../netem/index.ts';
import { simulateMatch } from './index.ts';

const linkOf = (network) => resolveNetwork(network, { baseDir: '.' }).spec;

/** A match plan from a few words. Times are ms; a player is `{ network, device, script, freezes, changes }`. */
export function planOf({
  module = arena,
  seconds = 10,
  warmup = 1000,
  seed = 1,
  engine = {},
  transport = 'webrtc',
  relaySimulates = false,
  players = [{}, {}],
  ...everyone
} = {}) {
  const measured = { from: warmup, to: warmup + seconds * 1000 };
  const endStep = Math.round((measured.to * (engine.stepRate ?? 60)) / 1000);
  return {
    kind: 'zerolag',
    game: module.game.name,
    settings: matchSettings({ players: players.length, seed, endStep, ...engine }),
    transport,
    relaySimulates,
    players: players.map((own, player) => {
      const {
        network,
        device,
        script = Object.values(module.bots)[0],
        freezes = [],
        changes = [],
      } = { ...everyone, ...own };
      return {
        client: { player, seed, device: { ...UNTHROTTLED, ...device }, script, measured, freezes },
        link: {
          base: linkOf(network),
          changes: changes.map(({ from, to, network }) => ({ from, to, spec: linkOf(network) })),
          seed: seed * 16 + player,
          traceShift: 0,
          measureFrom: measured.from,
          measureTo: measured.to,
        },
      };
    }),
  };
}

export function play(options = {}) {
  const plan = planOf(options);
  const module = options.module ?? arena;
  return { plan, game: module.game, record: simulateMatch(plan, module) };
}
