import arena from '../../clients/arena/index.ts';
import { hostSimulator } from '../../clients/index.ts';

hostSimulator(arena.game);
