// Sends numbered messages that are never sent again, to the other player and to the server, and measures each.
const now = () => performance.timeOrigin + performance.now();
const event = (target, name) => new Promise((resolve) => target.addEventListener(name, resolve, { once: true }));
const socket = new WebSocket(`ws://${location.host}`);
const descriptions = { peer: Promise.withResolvers(), server: Promise.withResolvers() };
const channels = [];

socket.onmessage = ({ data }) => {
  const { to, description } = JSON.parse(data);
  descriptions[to].resolve(description);
};
globalThis.signalling = event(socket, 'open');

function measure(to, channel) {
  let expected = 0;
  channel.onmessage = ({ data }) => {
    const { number, sentAt } = JSON.parse(data);
    zerolagProbe.measure(`${to}Time`, now() - sentAt);
    for (; expected <= number; expected++) zerolagProbe.measure(`${to}Lost`, Number(expected < number));
  };
}

/** `candidates` rewrites the line of each address that the other end offers, as `String.replace` takes it. */
globalThis.connect = async (to, calls, { iceServer, candidates = '$&' }) => {
  const iceServers = iceServer
    ? [{ urls: [`stun:${iceServer}`, `turn:${iceServer}`], username: 'player', credential: 'zerolag' }]
    : [];
  const connection = new RTCPeerConnection({ iceServers, iceTransportPolicy: globalThis.policy ?? 'all' });
  if (to === 'server') connection.setConfiguration({ iceServers });
  const channel = connection.createDataChannel('', {
    negotiated: to === 'peer',
    id: 0,
    ordered: false,
    maxRetransmits: 0,
  });
  const hear = async () => {
    const { type, sdp } = await descriptions[to].promise;
    await connection.setRemoteDescription({ type, sdp: sdp.replace(/^a=candidate:.*/gm, candidates) });
  };
  if (!calls) await hear();
  await connection.setLocalDescription();
  while (connection.iceGatheringState !== 'complete') await event(connection, 'icegatheringstatechange');
  socket.send(JSON.stringify({ to, description: connection.localDescription }));
  if (calls) await hear();
  if (channel.readyState !== 'open') await event(channel, 'open');
  measure(to, channel);
  channels.push({ channel, connection });
};

globalThis.sendEvery = (pause) => {
  let number = 0;
  setInterval(() => {
    const message = JSON.stringify({ number: number++, sentAt: Math.round(now()) });
    for (const { channel } of channels) if (channel.readyState === 'open') channel.send(message);
  }, pause);
};

globalThis.hangUp = () => {
  for (const { connection } of channels) connection.close();
};
