/** In the page: connects to each URL, and times the echoes of the last. */
async function connect({ urls = 'SERVER', hashes = true }) {
  const serverCertificateHashes = hashes ? [{ algorithm: 'sha-256', value: SERVER.hash }] : [];
  const open = (url) => new WebTransport(url.replace('SERVER', SERVER.url), { serverCertificateHashes });
  const transports = urls.split(' ').map(open);
  // The lab's refusal is to come first, and not the browser's.
  const never = () => new Promise(() => {});
  await Promise.all(transports.map(({ ready, closed }) => Promise.race([ready, closed]).catch(never)));

  async function time(name, { readable, writable }) {
    const writer = writable.getWriter();
    setInterval(() => writer.write(Float64Array.of(performance.now())), 50);
    for await (const bytes of readable) {
      for (const sentAt of new Float64Array(bytes.slice().buffer))
        zerolagProbe.measure(name, performance.now() - sentAt);
    }
  }
  time('datagramTime', transports.at(-1).datagrams);
  time('streamTime', await transports.at(-1).createBidirectionalStream());
}

export const join = ({ page, options }) => page.evaluate(connect, options);
