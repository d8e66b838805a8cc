import { z } from 'zod';
import { MAX_PLAYERS, MAX_SPECTATORS } from '../../../engine/internal.ts';
import { cellSchema, map, runSchema } from '../../plan/experiment/schema.ts';
import { PROFILES } from './profiles.ts';

export const MOST_MATCHES = 10_000;
const simulation = z.union([z.string(), z.number()]);
const moment = z.union([z.string(), z.number()]).optional();
const { gameOptions, engine, script, reaction, duration, seed, network, device } = cellSchema.shape;

/** A load file. What it shares with an experiment file means the same there. */
export const loadSchema = map({
  format: runSchema.shape.format,
  name: runSchema.shape.name,
  thresholds: runSchema.shape.thresholds,
  profile: z.enum(PROFILES).default('ramp'),
  matches: z.int().min(1).max(MOST_MATCHES).default(20),
  duration,
  matchLength: z.union([z.string(), z.number()]).optional(),
  simulate: z.union([simulation, z.array(simulation).min(1)], { error: 'Write a mode, or a list of them.' }).optional(),
  transport: z.enum(['websocket', 'udp', 'webrtc']).default('websocket'),
  generator: z.enum(['k6', 'node']).optional(),
  game: z.string().default('arena'),
  gameOptions,
  engine,
  script,
  reaction,
  seed,
  players: z
    .union(
      [
        z.int().min(2).max(MAX_PLAYERS),
        z
          .array(map({ joinAt: moment, leaveAt: moment }).nullable())
          .min(2)
          .max(MAX_PLAYERS),
      ],
      {
        error: "Write a count, or a list with each player's joinAt and leaveAt.",
      },
    )
    .default(2),
  spectators: z.int().min(0).max(MAX_SPECTATORS).default(0),
  browser: z
    .union([z.boolean(), map({ network, device })], { error: 'Write true, or { network: …, device: … }.' })
    .default(false),
  relay: map({ control: z.string(), players: z.string(), tls: z.boolean().default(false) }).optional(),
});

export type LoadSettings = z.output<typeof loadSchema>;
