export * from './index.ts';
export { DEFAULT_LIMITS, formatAddress, LOOPBACK } from './options.ts';
export { type RelayProcess, type SpawnOptions, spawnRelay } from './process/spawn.ts';
