// Runs on the hop of the netem bridge, and shapes the way to the receiver with the docker runner's own tc commands.
import { addNetem, changeNetem, forward } from '../../lab/runners/live/links/netem/kernel.ts';
import { HOP, LINK, RECEIVER } from './path.ts';

await addNetem(HOP);
await changeNetem(HOP, LINK);
await forward(HOP, [{ protocol: 'udp', ...RECEIVER }]);
setInterval(() => {}, 60_000);
