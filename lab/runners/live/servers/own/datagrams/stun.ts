// The messages of STUN (RFC 8489) and TURN (RFC 8656), as far as a browser needs them over UDP and IPv4.
import { createHmac } from 'node:crypto';
import type { Address } from '../../../../../../netem/index.ts';

export const METHOD = { binding: 1, allocate: 3, refresh: 4, send: 6, data: 7, permit: 8, bindChannel: 9 } as const;
/** A message's type is the sum of its method and one of these. */
export const KIND = { request: 0, indication: 0x10, success: 0x100, error: 0x110 } as const;
export const FIELD = {
  integrity: 0x08,
  error: 0x09,
  channel: 0x0c,
  lifetime: 0x0d,
  peer: 0x12,
  data: 0x13,
  realm: 0x14,
  nonce: 0x15,
  relayed: 0x16,
  mapped: 0x20,
} as const;

export interface Message {
  readonly type: number;
  /** The 12 bytes that pair an answer with its request. */
  readonly id: Buffer;
  readonly fields: ReadonlyMap<number, Buffer>;
}

const COOKIE = 0x2112a442;
const HEADER = 20;
const SIGNED_FIELD = 24;
const IPV4 = 1;

const padded = (length: number): number => (length + 3) & ~3;

/** Two 16-bit numbers, as begin a message, a field and a channel's packet. */
export function pair(first: number, second: number): Buffer {
  return Buffer.of(first >> 8, first, second >> 8, second);
}

export const word = (value: number): Buffer => pair(value >>> 16, value);

/** Null if it is not a whole message. */
export function decode(packet: Buffer): Message | null {
  if (packet.length < HEADER || packet.readUInt32BE(4) !== COOKIE) return null;
  if (packet.length !== HEADER + packet.readUInt16BE(2) || packet.length % 4 !== 0) return null;
  const fields = new Map<number, Buffer>();
  for (let at = HEADER; at < packet.length; ) {
    const end = at + 4 + packet.readUInt16BE(at + 2);
    if (end > packet.length) return null;
    fields.set(packet.readUInt16BE(at), packet.subarray(at + 4, end));
    at = padded(end);
  }
  return { type: packet.readUInt16BE(0), id: packet.subarray(8, HEADER), fields };
}

/** With a `key`, it is signed. */
export function encode({ type, id, fields }: Message, key?: Buffer): Buffer {
  const field = ([name, value]: [number, Buffer]): Buffer =>
    Buffer.concat([pair(name, value.length), value], 4 + padded(value.length));
  const body = Buffer.concat([...fields].map(field));
  const message = Buffer.concat([pair(type, body.length + (key ? SIGNED_FIELD : 0)), word(COOKIE), id, body]);
  if (!key) return message;
  return Buffer.concat([message, field([FIELD.integrity, createHmac('sha1', key).update(message).digest()])]);
}

export function encodeAddress({ host, port }: Address): Buffer {
  const address = Buffer.from(host.split('.').map(Number)).readUInt32BE();
  return Buffer.concat([pair(IPV4, port ^ (COOKIE >>> 16)), word(address ^ COOKIE)]);
}

/** Null unless it is an IPv4 address. */
export function decodeAddress(value: Buffer | undefined): Address | null {
  if (value?.length !== 8 || value[1] !== IPV4) return null;
  return { host: word(value.readUInt32BE(4) ^ COOKIE).join('.'), port: value.readUInt16BE(2) ^ (COOKIE >>> 16) };
}

export function encodeError(code: number): Buffer {
  return Buffer.of(0, 0, Math.floor(code / 100), code % 100);
}
