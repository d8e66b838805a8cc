const FINAL_BINARY_FRAME = 0x82;
const LONGEST_SHORT_PAYLOAD = 125;
const LENGTH_IN_16_BITS = 126;

/**
 * A server's WebSocket frame (RFC 6455, section 5.2) around a packet, in one pooled buffer. `ws` would write header
 * and payload apart, which costs the relay more than all its protocol work.
 */
export function binaryFrame(packet: Uint8Array): Buffer {
  const isShort = packet.length <= LONGEST_SHORT_PAYLOAD;
  const headerBytes = isShort ? 2 : 4;
  const frame = Buffer.allocUnsafe(headerBytes + packet.length);
  frame[0] = FINAL_BINARY_FRAME;
  frame[1] = isShort ? packet.length : LENGTH_IN_16_BITS;
  if (!isShort) frame.writeUInt16BE(packet.length, 2);
  frame.set(packet, headerBytes);
  return frame;
}
