/** An IPv4 packet as one of the hop's interfaces saw it. */
export interface CapturedPacket {
  /** The kernel's clock, in ms since 1970. */
  readonly time: number;
  readonly leaving: boolean;
  /** The hop's end of it: the source of a packet that leaves, the destination of one that arrives. */
  readonly ownAddress: string;
  readonly bytes: number;
  /** What the transport carries: the size that the two ends count. */
  readonly payloadBytes: number;
  /** Made of what routing and NAT leave alone, so it is the same on arrival and on leaving. */
  readonly identity: string;
}

const FILE_HEADER = 24;
const RECORD_HEADER = 16;
/** LINUX_SLL2, the link header of a capture on all interfaces. */
const LINK_HEADER = 20;
const PACKET_TYPE_OFFSET = 10;
const OUTGOING = 4;
const TCP = 6;

function parseRecord(record: Buffer): CapturedPacket {
  const leaving = record[RECORD_HEADER + PACKET_TYPE_OFFSET] === OUTGOING;
  const ip = record.subarray(RECORD_HEADER + LINK_HEADER);
  const bytes = ip.readUInt16BE(2);
  const ipHeader = (ip[0] & 15) * 4;
  // Short frames may be padded past the packet's end.
  const transport = ip.subarray(ipHeader, bytes);
  const isTcp = ip[9] === TCP;
  const pastPortsAndChecksum = isTcp
    ? transport.toString('latin1', 4, 16) + transport.toString('latin1', 18)
    : transport.toString('latin1', 8);
  return {
    time: record.readUInt32LE(0) * 1000 + record.readUInt32LE(4) / 1000,
    leaving,
    ownAddress: (leaving ? ip.subarray(12, 16) : ip.subarray(16, 20)).join('.'),
    bytes,
    payloadBytes: Math.max(0, bytes - ipHeader - (isTcp ? (transport[12] >> 4) * 4 : 8)),
    identity: ip.toString('latin1', 2, 6) + pastPortsAndChecksum,
  };
}

/** Reads what `tcpdump -i any -y LINUX_SLL2 -w -` writes on a little-endian host. */
export async function* readPcap(chunks: AsyncIterable<Uint8Array>): AsyncGenerator<CapturedPacket> {
  let unread = Buffer.alloc(0);
  let start = FILE_HEADER;
  for await (const chunk of chunks) {
    unread = Buffer.concat([unread, chunk]);
    while (start + RECORD_HEADER <= unread.length) {
      const end = start + RECORD_HEADER + unread.readUInt32LE(start + 8);
      if (end > unread.length) break;
      yield parseRecord(unread.subarray(start, end));
      start = end;
    }
    const consumed = Math.min(start, unread.length);
    unread = unread.subarray(consumed);
    start -= consumed;
  }
}
