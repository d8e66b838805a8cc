// For Deno. Serves a page, and echoes what it sends over WebTransport: datagrams, and a stream.
import { X509Certificate } from 'node:crypto';

const { Deno } = globalThis;
const [cert, key] = ['cert.pem', 'key.pem'].map((name) => Deno.readTextFileSync(name));
const endpoint = new Deno.QuicEndpoint({ hostname: '127.0.0.1', port: 0 });
const listener = endpoint.listen({ cert, key, alpnProtocols: ['h3'] });
const hash = [...new Uint8Array(await crypto.subtle.digest('SHA-256', new X509Certificate(cert).raw))];

const page = `<link rel="icon" href="data:,"><script>
  const SERVER = { url: 'https://localhost:${endpoint.addr.port}/game', hash: new Uint8Array([${hash}]) };
</script>`;
const headers = { 'Content-Type': 'text/html' };
Deno.serve({ hostname: '127.0.0.1', port: Number(Deno.env.get('PORT')) }, () => new Response(page, { headers }));

// Deno closes what is collected.
const kept = [];

async function echo(connection) {
  const transport = await Deno.upgradeWebTransport(connection);
  kept.push(connection, transport);
  const { datagrams, incomingBidirectionalStreams } = transport;
  datagrams.readable.pipeTo(datagrams.writable);
  for await (const { readable, writable } of incomingBidirectionalStreams) readable.pipeTo(writable);
}

// A page that goes away breaks its pipes.
addEventListener('unhandledrejection', (event) => event.preventDefault());
for await (const incoming of listener) incoming.accept().then(echo);
