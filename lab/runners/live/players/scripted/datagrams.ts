import { request } from 'node:http';
import type { TransportNotice } from '../../../../../clients/internal.ts';
import type { Address } from '../../../../../netem/index.ts';
import { destinationOf, endpointOf } from '../../../../plan/destination.ts';
import { QUIC_HEADER } from '../../servers/own/gateway.ts';

/** Hears of one player's WebRTC and WebTransport, and refuses what its link cannot carry. */
export class PageDatagrams {
  private quicServer: string | undefined;

  /** `refuse` takes the rest of a sentence about the page. */
  constructor(
    private readonly link: Address,
    private readonly refuse: (what: string) => void,
  ) {}

  hear(notice: TransportNotice): void {
    switch (notice.kind) {
      case 'unreachable':
        this.refuse(`was offered WebRTC only at ${notice.candidates.join(', ')}. The lab shapes it over UDP and IPv4`);
        break;
      case 'webTransport':
        this.announce(new URL(notice.url), notice.hasHashes);
    }
  }

  private announce(url: URL, hasHashes: boolean): void {
    const path = endpointOf(url);
    if (path === this.quicServer && hasHashes) return;
    const obstacle = [
      !destinationOf(url) && 'It may reach only this machine',
      !hasHashes && 'Give it `serverCertificateHashes`: without them, the browser takes no local certificate',
      this.quicServer && `A link leads to one such server, and this one leads to ${this.quicServer}`,
    ].find(Boolean);
    if (obstacle) return void this.refuse(`tried WebTransport to ${path}. ${obstacle}`);
    this.quicServer = path;
    // It crosses the link beside the connection's first packet, and so adds no round trip.
    request({ ...this.link, method: 'CONNECT', path, headers: { [QUIC_HEADER]: 1 } })
      .on('connect', (_, socket) => socket.destroy())
      .on('error', () => {})
      .end();
  }
}
