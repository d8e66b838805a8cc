import { isDeepStrictEqual } from 'node:util';
import { type Briefing, UNTHROTTLED } from '../../../clients/internal.ts';
import { InputError } from '../../exit.ts';
import { keysOf } from '../../plan/experiment/assignment.ts';
import { loadExperiment } from '../../plan/experiment/experiment.ts';
import { LIMITS } from '../../plan/experiment/limits.ts';
import type { PlannedCell } from '../../plan/experiment/planned-cell.ts';

export const OPPONENTS = ['bot', 'tab', 'nobody'] as const;
export type Opponent = (typeof OPPONENTS)[number];

/** Each option that stands for a setting of an experiment, with that setting's path. */
const SETTING_OF = {
  game: 'game',
  transport: 'transport',
  network: 'network',
  netem: 'network.netem',
  rtt: 'network.rtt',
  jitter: 'network.jitter',
  loss: 'network.loss',
  device: 'device',
} as const;

export interface PlayOptions extends Partial<Record<keyof typeof SETTING_OF, string>> {
  readonly against: Opponent;
  /** Each as `PATH=VALUE`. */
  readonly set?: readonly string[];
}

const SETTINGS_ALONE = ['game', 'gameOptions', 'seed', 'duration', 'engine'];
const SETTINGS = [...SETTINGS_ALONE, 'transport', 'network', 'device', 'players', 'script', 'reaction', 'events'];

/** What is played, for as long as the command runs. */
export interface PlayPlan {
  readonly against: Opponent;
  readonly cell: PlannedCell;
  /** The players who sit at a browser. The others are bots. */
  readonly people: readonly number[];
}

/** Reads the options as a one-cell experiment, so that they mean what a file's settings do. Throws `InputError`. */
export async function planPlay(options: PlayOptions): Promise<PlayPlan> {
  const { against } = options;
  const flags = Object.entries(SETTING_OF).flatMap(([name, path]) => {
    const value = options[name as keyof typeof SETTING_OF];
    return value === undefined ? [] : [{ set: `${path}=${JSON.stringify(value)}`, typed: `--${name} ${value}` }];
  });
  const given = [...flags, ...(options.set ?? []).map((set) => ({ set, typed: `--set ${set}` }))];
  for (const { set, typed } of given) checkSetting(against, set, typed);
  const base = { runner: 'browser', warmup: '0s', duration: `${LIMITS.duration}ms` } as const;
  const experiment = await loadExperiment(
    { ...base, ...(against === 'nobody' && { players: 1 }) },
    { set: given.map(({ set }) => set) },
  ).catch((error) => {
    if (!(error instanceof InputError)) throw error;
    const message = error.message.replace('experiment: players', `--against ${against}`);
    throw new InputError(flags.reduce((text, { set, typed }) => text.replaceAll(`--set ${set}`, () => typed), message));
  });
  const cell = await experiment.cell(0);
  const { players } = cell.plan(0);
  const people = players.map((_, player) => player).filter((player) => against === 'tab' || player === 0);
  checkPlayable(cell);
  if (players.some(({ browser }) => browser)) {
    throw new InputError('play takes no `browser`: open its address in any. For a phone, add --host 0.0.0.0.');
  }
  if (players.some(({ client }) => (client.joinAt ?? client.leaveAt) !== undefined)) {
    throw new InputError('In play, people come and go as they please. Remove joinAt and leaveAt.');
  }
  if (people.some((player) => players[player].client.device.frameRate === 0)) {
    throw new InputError('A device with frameRate 0 draws nothing, so nobody can play on it. Give it a frame rate.');
  }
  return { against, cell, people };
}

function checkSetting(against: Opponent, set: string, typed: string): void {
  const [setting] = keysOf(set.split('=')[0].trim());
  if (!SETTINGS.includes(setting)) throw new InputError(`${typed}: play takes only ${SETTINGS.join(', ')}.`);
  if (against !== 'nobody' || SETTINGS_ALONE.includes(setting)) return;
  throw new InputError(`${typed}: Alone there is no link, no throttle and no other player. Use --against bot.`);
}

function checkPlayable({ game: { module } }: PlannedCell): void {
  const missing = (['draw', 'control'] as const).filter((part) => typeof module[part] !== 'function');
  if (missing.length === 0) return;
  throw new InputError(`A person cannot play ${module.game.name}: add ${missing.join(' and ')} to its module.`);
}

const NOT_SLOWED =
  'Only a page on the computer that runs zerolag can be slowed to a device. This one plays at its own speed.';

/** `score` is the speed of the player's browser; null if that cannot be throttled. */
export function briefingOf({ against, cell, people }: PlayPlan, player: number, score: number | null): Briefing {
  const { conditions, settings, warnings = [] } = cell.asked(score ?? undefined);
  const asked = cell.plan(0).players[player].client.device;
  const isRefused = score === null && !isDeepStrictEqual(asked, UNTHROTTLED);
  const { game, instructions = '' } = cell.game.module;
  const { network, device } = conditions.players[player];
  const opponents = conditions.players.flatMap(({ script }, other) =>
    other === player ? [] : [people.includes(other) ? `player ${other}` : `a bot (${script})`],
  );
  const networked: [string, string][] = [
    [`Link (${settings?.transport})`, network],
    ['Device', score === null ? 'this one, unthrottled' : device],
    ['Against', opponents.join(', ')],
    ['Events', conditions.events.join('; ')],
  ];
  const lines: [string, string][] = [['Controls', instructions], ...(against === 'nobody' ? [] : networked)];
  const others = people.filter((other) => other !== player);
  return {
    game: game.name,
    conditions: lines.filter(([, text]) => text !== ''),
    warnings: [...warnings, ...(isRefused ? [NOT_SLOWED] : [])],
    others,
  };
}

export function spectatorBriefing({ cell, people }: PlayPlan): Briefing {
  const conditions = cell
    .asked()
    .conditions.players.map(({ network, script }, player): [string, string] => [
      `Player ${player}`,
      `${people.includes(player) ? 'A person' : `A bot (${script})`}. Link: ${network}`,
    ]);
  return { game: cell.game.module.game.name, conditions, warnings: [], others: [] };
}
