/** Bytes that do not hold what their reader expects: cut short, too large or out of range. */
export class DecodeError extends Error {
  override name = 'DecodeError';
}

/** Seven bytes of seven bits hold any step, count or fixed-point number. */
const MAX_VARINT_BYTES = 7;

const float = new DataView(new ArrayBuffer(8));

export class ByteWriter {
  length = 0;
  private buffer: Uint8Array;

  constructor(capacity = 64) {
    this.buffer = new Uint8Array(capacity);
  }

  u8(value: number): void {
    this.reserve(1);
    this.buffer[this.length++] = value;
  }

  u32(value: number): void {
    this.reserve(4);
    for (let shift = 0; shift < 32; shift += 8) this.buffer[this.length++] = value >> shift;
  }

  /** A whole number from 0 to 2⁴⁹ − 1, in as few bytes as it needs. */
  varint(value: number): void {
    this.reserve(MAX_VARINT_BYTES + 1);
    const { buffer } = this;
    let { length } = this;
    let rest = value;
    for (; rest >= 0x80; rest = rest <= 0x3fffffff ? rest >> 7 : Math.floor(rest / 0x80)) {
      buffer[length++] = (rest & 0x7f) | 0x80;
    }
    buffer[length] = rest;
    this.length = length + 1;
  }

  /** A whole number within ±2⁴⁸. */
  signed(value: number): void {
    this.varint(value < 0 ? -2 * value - 1 : 2 * value);
  }

  /** Every NaN is written alike: processors differ in its bits. */
  f32(value: number): void {
    float.setFloat32(0, value, true);
    this.u32(Number.isNaN(value) ? 0x7fc00000 : float.getUint32(0, true));
  }

  f64(value: number): void {
    float.setFloat64(0, value, true);
    this.u32(Number.isNaN(value) ? 0 : float.getInt32(0, true));
    this.u32(Number.isNaN(value) ? 0x7ff80000 : float.getInt32(4, true));
  }

  bytes(bytes: Uint8Array): void {
    this.reserve(bytes.length);
    // Most are a command's few bytes, for which a loop is faster than a call.
    if (bytes.length > 16) this.buffer.set(bytes, this.length);
    else for (let index = 0; index < bytes.length; index++) this.buffer[this.length + index] = bytes[index];
    this.length += bytes.length;
  }

  /** Bytes behind their length. */
  blob(bytes: Uint8Array): void {
    this.varint(bytes.length);
    this.bytes(bytes);
  }

  /** UTF-16 units, so that every string comes back as it was on every platform. */
  text(text: string): void {
    this.varint(text.length);
    for (let index = 0; index < text.length; index++) this.varint(text.charCodeAt(index));
  }

  /** Hands over what was written and starts again. */
  take(): Uint8Array<ArrayBuffer> {
    const written = this.buffer.slice(0, this.length);
    this.length = 0;
    return written;
  }

  /** Part of what was written, without a copy. */
  view(from: number, to: number): Uint8Array {
    return this.buffer.subarray(from, to);
  }

  private reserve(count: number): void {
    if (this.length + count <= this.buffer.length) return;
    const larger = new Uint8Array(2 * (this.length + count));
    larger.set(this.buffer);
    this.buffer = larger;
  }
}

/** Reads what `ByteWriter` wrote, and throws `DecodeError` on anything else. */
export class ByteReader {
  private offset = 0;

  constructor(private readonly buffer: Uint8Array) {}

  get remaining(): number {
    return this.buffer.length - this.offset;
  }

  u8(): number {
    if (this.offset >= this.buffer.length) throw new DecodeError('the data is cut short');
    return this.buffer[this.offset++];
  }

  u32(): number {
    return (this.u8() | (this.u8() << 8) | (this.u8() << 16) | (this.u8() << 24)) >>> 0;
  }

  varint(max = Number.MAX_SAFE_INTEGER): number {
    let value = 0;
    for (let count = 0, scale = 1; count < MAX_VARINT_BYTES; count++, scale *= 0x80) {
      const byte = this.u8();
      value += (byte & 0x7f) * scale;
      if (byte >= 0x80) continue;
      if (value > max) throw new DecodeError(`${value} is above the limit of ${max}`);
      return value;
    }
    throw new DecodeError('a number is too long');
  }

  signed(): number {
    const folded = this.varint();
    return folded % 2 === 0 ? folded / 2 : -(folded + 1) / 2;
  }

  f32(): number {
    float.setUint32(0, this.u32(), true);
    return float.getFloat32(0, true);
  }

  f64(): number {
    for (let index = 0; index < 8; index++) float.setUint8(index, this.u8());
    return float.getFloat64(0, true);
  }

  /** The next bytes, without a copy. */
  view(count: number): Uint8Array {
    if (count > this.remaining) throw new DecodeError('the data is cut short');
    this.offset += count;
    return this.buffer.subarray(this.offset - count, this.offset);
  }

  /** A copy, so that keeping it does not keep the packet. */
  bytes(count: number): Uint8Array<ArrayBuffer> {
    if (count > this.remaining) throw new DecodeError('the data is cut short');
    const bytes = new Uint8Array(count);
    for (let index = 0; index < count; index++) bytes[index] = this.buffer[this.offset++];
    return bytes;
  }

  blob(maxBytes?: number): Uint8Array<ArrayBuffer> {
    return this.bytes(this.varint(maxBytes));
  }

  text(maxLength = this.remaining): string {
    let text = '';
    for (let left = this.varint(maxLength); left > 0; left--) text += String.fromCharCode(this.varint(0xffff));
    return text;
  }

  expectEnd(): void {
    if (this.remaining > 0) throw new DecodeError(`${this.remaining} bytes are left over`);
  }
}
