import type { Command } from 'commander';

type Entry = readonly [summary: string, load: () => Promise<{ define(command: Command): void }>];

/** Each file in `commands/`, in the order of the help. Only the command that is called is loaded. */
// biome-ignore format: a table
export const COMMANDS: Readonly<Record<string, Entry>> = {
  init: ['Write a small game, an experiment and a CI workflow', () => import('./commands/init.ts')],
  run: ["Play an experiment's matrix, and judge its thresholds", () => import('./commands/run.ts')],
  report: ['Draw a stored run again', () => import('./commands/report.ts')],
  explain: ["Tell one command's story", () => import('./commands/explain.ts')],
  gate: ['Judge a run against thresholds, a baseline or a git revision', () => import('./commands/gate.ts')],
  trend: ['Draw figures over releases, and name those that drift', () => import('./commands/trend.ts')],
  limit: ['Find the value of a setting at which thresholds break', () => import('./commands/limit.ts')],
  tune: ['Search several settings for the best that meet the thresholds', () => import('./commands/tune.ts')],
  play: ['Play a game yourself, on a chosen link and device', () => import('./commands/play.ts')],
  synctest: ['Check that a game is deterministic', () => import('./commands/synctest.ts')],
  replay: ['Play stored matches again, and verify their hashes', () => import('./commands/replay.ts')],
  calibrate: ["Measure a game's CPU costs, or a device's speed", () => import('./commands/calibrate.ts')],
  trace: ['Sum up a network recording', () => import('./commands/trace.ts')],
  link: ['Put a link between any program and its server', () => import('./commands/link.ts')],
  relay: ['Host matches over WebRTC, WebSocket and UDP', () => import('./commands/relay.ts')],
  load: ['Measure how many matches a relay holds', () => import('./commands/load.ts')],
  codegen: ["Write a game's generated code, for pages that forbid eval", () => import('./commands/codegen.ts')],
  merge: ["Join a run's shards", () => import('./commands/merge.ts')],
  kubernetes: ['Print the objects that run a matrix or a load on a cluster', () => import('./commands/kubernetes.ts')],
  doctor: ['Say what works on this machine, and how to mend the rest', () => import('./commands/doctor.ts')],
};
