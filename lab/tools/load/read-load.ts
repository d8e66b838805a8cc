import { basename, extname } from 'node:path';
import type { TransportName } from '../../../clients/node/index.ts';
import { matchRules, type ScriptLine } from '../../../engine/internal.ts';
import { parseDuration, SettingError } from '../../../netem/index.ts';
import type { Address } from '../../../relay/index.ts';
import type { Params } from '../../../reports/index.ts';
import { InputError } from '../../exit.ts';
import { staysOf } from '../../plan/experiment/attendance.ts';
import { Inputs } from '../../plan/experiment/inputs.ts';
import { PlannedCell } from '../../plan/experiment/planned-cell.ts';
import { at, type Problem } from '../../plan/experiment/problem.ts';
import { cellSchema } from '../../plan/experiment/schema.ts';
import { checkShape } from '../../plan/experiment/shape-problems.ts';
import { readSource, sourceOfObject, type Tree } from '../../plan/experiment/source.ts';
import { appliesTo, parseExpectation, type Threshold } from '../../plan/experiment/threshold.ts';
import { withRecordedBots } from '../recorded-bots.ts';
import type { LoadPlan, Stage } from './generator/plan.ts';
import { stagesOf } from './profiles.ts';
import { parseAddress, parseSimulation } from './relay-settings.ts';
import { repeatedCommandsOf } from './repeated-commands.ts';
import { type LoadSettings, loadSchema } from './schema.ts';

/** In ms. */
const DURATION = { least: 1000, most: 86_400_000 } as const;
const SOAK_MATCH_LENGTH = { least: 4000, most: 60_000 } as const;
/** A browser's match fits inside a stage with this much to spare for its start and its drain, in ms. */
const BROWSER_MARGIN = 6000;
/** The least of a match that a recorded script covers, however short the stages are, in ms. */
const SAMPLE_LENGTH = 30_000;

/** One mode of the relay, through all stages. */
export interface Pass {
  readonly plan: LoadPlan;
  /** One for each stage. */
  readonly params: readonly Params[];
}

export interface GivenRelay {
  readonly control: Address;
  readonly players: Address;
  readonly tls: boolean;
}

/** A load with nothing left to check. */
export interface Load {
  readonly name: string;
  readonly written: LoadSettings;
  readonly generator: 'k6' | 'node';
  readonly transport: TransportName;
  readonly relay: GivenRelay | null;
  /** The game and its settings. With `browser`, the match that browsers play in each stage. */
  readonly match: PlannedCell;
  readonly passes: readonly Pass[];
  readonly thresholds: readonly Threshold[];
}

/** Reads a load file, if there is one, under the command line's `flags`. Throws `InputError`. */
export async function readLoad(file: string | undefined, flags: Tree): Promise<Load> {
  const source = file === undefined ? sourceOfObject({}, '.') : readSource(file);
  const describe = ({ path, message }: Problem): string => {
    const isFlag = file === undefined || Object.hasOwn(flags, path[0]);
    return `${isFlag ? 'command line' : source.placeOf(path)}: ${path.join('.')}: ${message}`;
  };
  const { data, problems } = checkShape(loadSchema, { ...source.tree, ...flags });
  if (!data) throw new InputError(problems.map(describe).join('\n'));
  const name = String(data.name ?? (file === undefined ? `${data.profile} load` : basename(file, extname(file))));
  try {
    return { name, ...(await planLoad(data, new Inputs(source.baseDir))) };
  } catch (error) {
    throw error instanceof SettingError ? new InputError(describe(error)) : error;
  }
}

async function planLoad(written: LoadSettings, inputs: Inputs): Promise<Omit<Load, 'name'>> {
  const { transport, generator = transport === 'websocket' ? 'k6' : 'node' } = written;
  if (generator === 'k6' && transport !== 'websocket') {
    throw new SettingError('k6 sends no datagrams. Use node, or the transport websocket.', ['generator']);
  }
  const duration = timeOf(written, 'duration');
  const stages = stagesOf(written.profile, written.matches, duration);
  const match = await matchOf(written, stages[0], inputs);
  const { module } = match.game;
  const sample = { ...match.written, duration: `${Math.max(SAMPLE_LENGTH, match.length)}ms` };
  const { settings: timed, players } = await withRecordedBots(new PlannedCell({}, sample, match.game, inputs).plan(0));
  const { script, measured } = players[0].client;
  const settings = { ...timed, endStep: null };
  const matchLength = matchLengthOf(written, duration);
  const shared = {
    stages,
    matchLength,
    stays: staysOf(written.players, { warmup: 0, duration: matchLength ?? duration }, true),
    spectators: written.spectators,
    commands: repeatedCommandsOf(module, script as readonly ScriptLine[], written.seed, measured),
    settings,
    rules: matchRules(module.game, settings),
  };
  const modes = new Set([written.simulate ?? (written.relay ? 'never' : ['never', 'always'])].flat());
  const passes = Array.from(modes, (mode) => {
    const simulate = at(['simulate'], () => parseSimulation(mode));
    const params = stages.map(({ name, matches }) => ({
      'relay.simulate': mode,
      ...(written.profile === 'ramp' ? {} : { stage: name }),
      matches,
    }));
    return { plan: { ...shared, simulate, game: simulate === 'never' ? null : module.game.name }, params };
  });
  const thresholds = thresholdsOf(written, passes);
  return { written, generator, transport, relay: relayOf(written), match, passes, thresholds };
}

function timeOf(written: LoadSettings, key: 'duration' | 'matchLength'): number {
  const time = at([key], () => parseDuration(written[key]));
  if (time >= DURATION.least && time <= DURATION.most) return time;
  throw new SettingError(`${written[key]} is out of range. Write a time from 1s to 24h.`, [key]);
}

function matchLengthOf(written: LoadSettings, duration: number): number | null {
  if (written.matchLength !== undefined) return timeOf(written, 'matchLength');
  if (written.profile !== 'soak') return null;
  return Math.min(Math.max(duration / 4, SOAK_MATCH_LENGTH.least), SOAK_MATCH_LENGTH.most);
}

async function matchOf(written: LoadSettings, stage: Stage, inputs: Inputs): Promise<PlannedCell> {
  const { game, gameOptions, engine, script, reaction, seed, players, browser, relay } = written;
  const room = stage.to - stage.from - BROWSER_MARGIN;
  if (browser && room < DURATION.least) {
    const least = (BROWSER_MARGIN + DURATION.least) / 1000;
    throw new SettingError(`A browser's match needs stages of ${least}s or more. Give a longer duration.`, ['browser']);
  }
  const cell = cellSchema.parse({
    ...{ game, gameOptions, engine, script, reaction, seed },
    players: typeof players === 'number' ? players : players.length,
    ...(typeof browser === 'object' ? browser : {}),
    runner: 'browser',
    transport: relay ? 'websocket' : 'webrtc',
    warmup: '1s',
    duration: `${Math.min(Math.max(room, DURATION.least), 60_000)}ms`,
  });
  return new PlannedCell({}, cell, await inputs.game(game), inputs);
}

function relayOf({ relay, browser, transport }: LoadSettings): GivenRelay | null {
  if (!relay) return null;
  if (browser && (relay.tls || transport === 'udp')) {
    const remedy = "Browsers reach a given relay by plain WebSocket only. Leave `browser` out, or use the lab's relay.";
    throw new SettingError(remedy, ['browser']);
  }
  const [control, players] = (['control', 'players'] as const).map((key) =>
    at(['relay', key], () => parseAddress(relay[key])),
  );
  return { control, players, tls: relay.tls };
}

function thresholdsOf({ thresholds, browser }: LoadSettings, passes: readonly Pass[]): Threshold[] {
  return thresholds.map((written, index) =>
    at(['thresholds', index], () => {
      const threshold = typeof written === 'string' ? { expect: written, where: {} } : written;
      const { figure, of } = parseExpectation(threshold.expect);
      const isOfLoad = figure.kind === 'load' || figure.metric === 'joinTime';
      if (!browser && (!isOfLoad || of !== 'cell')) {
        throw new SettingError(`Only a browser's match measures this. Set \`browser\`, or remove the threshold.`);
      }
      const all = passes.flatMap(({ params }) => params);
      if (all.some((params) => appliesTo(threshold, params))) return threshold;
      throw new SettingError(`The threshold matches no stage. The first has ${JSON.stringify(all[0])}.`);
    }),
  );
}
