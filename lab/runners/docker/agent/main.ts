// main.js ROLE: the one process of a container. Whatever it started ends with the container.
import { AGENT_PORT, type Part } from './protocol.ts';
import { serveAgent } from './server.ts';

// Only the role's own module is loaded, which keeps Playwright out of the hop and the relay.
const { part }: { part: Part } = await import(`./${process.argv[2]}.js`);
await serveAgent(part, AGENT_PORT, process.env.ZEROLAG_AGENT_TOKEN);
process.exit();
