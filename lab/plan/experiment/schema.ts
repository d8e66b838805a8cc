import { z } from 'zod';
import { MAX_PLAYERS } from '../../../engine/internal.ts';
import { type NetworkSetting, networkSchema } from '../../../netem/index.ts';
import { type DeviceSetting, deviceSchema } from '../devices/index.ts';
import { LIMITS } from './limits.ts';
import { suggest } from './problem.ts';

export const RUNNERS = ['sim', 'browser', 'docker'] as const;

/** A map that refuses unknown keys, and names the key that was probably meant. */
export function map<Shape extends z.ZodRawShape>(shape: Shape): z.ZodObject<Shape, z.core.$strict> {
  const known = Object.keys(shape).filter((key) => key !== '$schema');
  const unknown = (key: string): string =>
    key.includes('.') && known.includes(key.split('.')[0])
      ? 'A dotted path is for `matrix` and --set. Here, write one key inside the other.'
      : `There is no setting "${key}". ${suggest(key, known)}`;
  return z.strictObject(shape, {
    error: (issue) => (issue.code === 'unrecognized_keys' ? unknown(issue.keys[0]) : undefined),
  });
}

// A number is let through so that its missing unit gets a message of its own; only 0 needs none.
const duration = z.union([z.string(), z.number()], { error: 'Write a duration, such as 80ms or 1.5s.' });

const scriptLine = map({
  command: z.string().describe("One of the game's commands"),
  every: duration.optional().describe('Repeats the command at this interval'),
  at: duration.optional().describe('When it is first issued, from the end of the warm-up'),
  spread: duration.optional().describe('Each repeat is late by a seeded time below this'),
  args: z.record(z.string(), z.unknown()).optional().describe('Fixed arguments, in place of drawn ones'),
});
const replayScript = map({
  replay: z.string().describe('A stored match, whose commands are issued again'),
  player: z.int().min(0).optional().describe("Whose commands; by default the same player's"),
});
const script = z
  .union([z.string(), replayScript, z.array(scriptLine).max(LIMITS.scriptLines)], {
    error: "Write a bot's name, { replay: FILE }, or a list such as [{ command: shoot, every: 250ms }].",
  })
  .describe(
    "One of the game's bots, idle, { replay: FILE }, or a list of commands. The default is the first bot. For a game on another netcode, the path of a Playwright script.",
  );
export type ScriptSetting = z.infer<typeof script>;

const stepsOrAuto = { error: 'Write a whole number of steps, with no unit or quotes, or auto.' };
const engine = map({
  stepRate: z.number().describe('Steps a second (60)'),
  timeout: duration.describe('How long after its end a step can still change (200ms)'),
  inputDelay: z
    .union([z.int(), z.literal('auto', stepsOrAuto)], stepsOrAuto)
    .describe(
      "Steps between issuing a command and running it, or auto for the fewest that each player's link needs (0)",
    ),
  maxInputDelay: z.int().describe('The most steps that inputDelay: auto gives a player (12)'),
  deferTo: z.enum(['oldest', 'present']).describe('Where a late executeLater command goes (oldest)'),
  hashEvery: z.int().describe('Steps between hash checks (10)'),
  silenceLimit: duration.describe('A player who is silent for this long is dropped (60s)'),
  predictionLimit: duration.describe('How far a client predicts while the relay is silent (3s)'),
  historySteps: z.int().describe('The most snapshots of open steps that a client keeps (512)'),
  commandRate: z.number().describe('Commands a second that the relay takes from a player (500)'),
}).partial();

const threshold = z.union(
  [
    z.string(),
    map({
      expect: z.string().describe('Such as "cancelRate < 1%"'),
      where: z.record(z.string(), z.json()).default({}).describe('A value, or a list of them, for some axes'),
    }),
  ],
  { error: 'Write a sentence such as "cancelRate < 1%", or { where: …, expect: … }.' },
);

/** The settings of the whole run, which no axis can vary. */
export const runSchema = map({
  $schema: z.string().optional(),
  format: z.literal(1, { error: 'This release reads format 1. Upgrade zerolag-lab, or correct it.' }).default(1),
  name: z.union([z.string(), z.number()]).optional().describe("The run's title. The default is the file's name."),
  matrix: z
    .record(z.string(), z.array(z.json()).min(1, { error: 'The axis is empty. Give it a value, or remove it.' }))
    .default({})
    .describe('A list of values for each axis, by the dotted path of a setting'),
  thresholds: z.array(threshold).default([]).describe('What must hold for the run to pass'),
});

// `network` and `device` are only typed here: their own readers give better messages than a union can.
const network = z.custom<NetworkSetting>().optional();
const device = z.custom<DeviceSetting>().optional();

const reaction = duration.optional().describe("A seeing bot's commands are issued this much later (0)");

const browser = z
  .enum(['chromium', 'firefox', 'guest'])
  .optional()
  .describe('What a player runs in on the browser runner (chromium). A guest is a real device that opens an address.');

const player = map({
  network,
  device,
  browser,
  script: script.optional(),
  reaction,
  joinAt: duration.optional().describe('When the player comes into the running match, from the end of the warm-up'),
  leaveAt: duration.optional().describe('When the player leaves for good, from the end of the warm-up'),
});
const spectator = map({ network, device });
const event = map({
  at: duration.default(0).describe('From the end of the warm-up'),
  for: duration.optional().describe('How long it lasts; by default until the end'),
  player: z.int().min(0).optional().describe('Counted from 0; by default every player'),
  network,
  freeze: z.boolean().default(false).describe('Stops the client, as a hidden tab is stopped'),
});

const share = z.union([z.string(), z.number()], { error: 'Write a share, such as 35%.' });
const presetShares = z.record(z.string(), share).optional();
const segment = map({ name: z.union([z.string(), z.number()]).optional(), share, network, device });
const population = z
  .union(
    [z.string(), map({ network: presetShares, device: presetShares }), z.array(segment).min(1).max(LIMITS.segments)],
    { error: 'Write shares such as { network: { wifi: 60%, 4g: 40% } }, a list of segments, or the path of a table.' },
  )
  .describe('Whom each match draws its players from: shares of presets, a list of segments, or a table of sessions');
export type PopulationSetting = z.infer<typeof population>;

const command = z.string().regex(/\S/, { error: 'It is empty. Write a command, such as "npm start".' });
const ownServer = {
  server: command.describe('The shell command that starts the server, for each match'),
  name: z.string().optional().describe("For the report. The default is the server's command."),
};
const foreignGame = map({
  ...ownServer,
  url: z.string().describe("The game's page, on this machine. It may hold $PORT and $PLAYER."),
  script: z.string().optional().describe('The Playwright script of players for whom `script` names none'),
});
const nativeGame = map({
  ...ownServer,
  client: command.describe("The shell command that starts a player's client. It gets HOST, PORT and PLAYER."),
  protocol: z.enum(['udp', 'tcp'], { error: 'Write udp or tcp.' }).describe('What the client and the server talk over'),
  image: z
    .string()
    .regex(/^\w[\w.:/@-]*$/, { error: "Write an image's name, such as my-game:latest." })
    .optional()
    .describe('In docker, the image that both commands run in'),
});

/** The settings of one cell. */
export const cellSchema = map({
  runner: z.enum(RUNNERS).default('sim'),
  game: z
    .union([z.string(), foreignGame, nativeGame], {
      error: "Write the path of a game's module, { server, url } for a page, or { server, client, protocol }.",
    })
    .default('arena')
    .describe(
      "A built-in game, the path of a game's module, or the server and the page or client of a game on another netcode",
    ),
  gameOptions: z
    .record(z.string(), z.union([z.number(), z.boolean(), z.string()], { error: 'Write a number, a word or true.' }))
    .default({}),
  transport: z.enum(['webrtc', 'websocket', 'auto', 'udp']).default('webrtc'),
  duration: duration.default('20s').describe('The measured time, after the warm-up'),
  warmup: duration.default('2s'),
  repeats: z.int().min(1).max(LIMITS.repeats).default(1).describe('Matches per cell; 200 with a population'),
  seed: z.int().min(0).max(0xffff_ffff).default(1),
  engine: engine.default({}),
  relay: map({
    simulate: z
      .union([z.string(), z.number()], { error: 'Write never, always, or a share such as 10%.' })
      .default('never')
      .describe('never, always, or a share such as 10%'),
  }).prefault({}),
  network,
  device,
  browser,
  script: script.optional(),
  reaction,
  players: z
    .union([z.int().min(1).max(MAX_PLAYERS), z.array(player.nullable()).min(1).max(MAX_PLAYERS)], {
      error: "Write a count, or a list with each player's overrides.",
    })
    .default(2)
    .describe("A count, or a list with each player's overrides"),
  spectators: z
    .union([z.int().min(0).max(LIMITS.spectators), z.array(spectator.nullable()).max(LIMITS.spectators)], {
      error: "Write a count, or a list with each spectator's network and device.",
    })
    .default(0)
    .describe("A count, or a list with each spectator's network and device"),
  rotateSeats: z.boolean().default(false).describe('The entries of `players` take the seats in turn over the repeats'),
  population: population.optional(),
  events: z.array(event).max(LIMITS.events).default([]),
  playable: z
    .array(z.string({ error: 'Write a sentence such as "cancelRate < 1%".' }))
    .min(1, { error: 'The list is empty. Give it a condition, or remove it to get the defaults.' })
    .optional()
    .describe(
      'What each player needs for a match to be playable, such as "cancelRate < 1%". It replaces the defaults.',
    ),
});
export type CellSettings = z.output<typeof cellSchema>;

export const experimentSchema = map({ ...runSchema.shape, ...cellSchema.shape });

/** An experiment as a file has it. Every setting has a default. */
export type ExperimentSettings = z.input<typeof experimentSchema>;

/** What editors check an experiment file against. */
export function experimentJsonSchema(): object {
  const published = new Map<unknown, z.ZodType>([
    [network.unwrap(), networkSchema],
    [device.unwrap(), deviceSchema],
  ]);
  return z.toJSONSchema(experimentSchema.meta({ title: 'ZeroLag Lab experiment' }), {
    io: 'input',
    target: 'draft-7',
    unrepresentable: 'any',
    override: ({ zodSchema, jsonSchema }) => {
      const real = published.get(zodSchema);
      if (real)
        Object.assign(jsonSchema, z.toJSONSchema(real, { io: 'input', target: 'draft-7' }), { $schema: undefined });
    },
  });
}
