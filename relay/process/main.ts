// The process that `spawnRelay` starts. It gets its options in one message, and answers with its addresses.
import { once } from 'node:events';
import { startRelay } from '../relay.ts';
import { importGame } from './games.ts';
import type { SpawnOptions } from './spawn.ts';

// However the parent ends, its end of the channel closes.
process.on('disconnect', () => process.exit());
// Ctrl-C reaches the whole process group, and the parent may still want the matches' last events.
process.on('SIGINT', () => undefined);

const [{ games = [], ...options }] = (await once(process, 'message')) as [SpawnOptions];
const relay = await startRelay({ ...options, games: await Promise.all(games.map(importGame)) });
process.once('SIGTERM', () => relay.close().then(() => process.exit()));
process.send?.(relay.addresses);
