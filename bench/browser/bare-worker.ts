import arena from '../../clients/arena/index.ts';
import { hostSimulator } from '../../clients/index.ts';

hostSimulator(arena.game);
// An empty batch tells the page that the Worker runs.
self.postMessage([]);
