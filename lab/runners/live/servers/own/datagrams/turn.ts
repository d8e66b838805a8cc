import { createHash, randomBytes } from 'node:crypto';
import { TURN_USER } from '../../../../../../clients/internal.ts';
import type { Address } from '../../../../../../netem/index.ts';
import { Allocation, hostAndPort } from './allocation.ts';
import type { Endpoints } from './endpoints.ts';
import * as stun from './stun.ts';

const { FIELD, KIND, METHOD } = stun;
const REALM = 'zerolag';
const KEY = createHash('md5').update(`${TURN_USER.username}:${REALM}:${TURN_USER.credential}`).digest();
/** In seconds. Nothing expires, since the server ends with its match. */
const LIFETIME = 3600;
const ERROR = { badRequest: 400, unauthorized: 401, noAllocation: 437 } as const;
const CHANNEL_HEADER = 4;

type Fields = [name: number, value: Buffer][];

/** One socket of a page, as the gateway sees it. */
export interface Caller {
  readonly address: Address;
  reply(packet: Buffer): void;
  /** Ends the match. */
  fail(cause: string): void;
}

/** The TURN server's dealings with one socket of a page. It grants all that is asked: `Allocation` decides what passes. */
export class TurnSession {
  private allocation: Allocation | undefined;
  private readonly peers = new Map<number, Address>();
  private readonly channels = new Map<string, number>();

  constructor(
    private readonly caller: Caller,
    private readonly endpoints: Endpoints,
  ) {}

  async receive(packet: Buffer): Promise<void> {
    const peer = packet.length >= CHANNEL_HEADER && this.peers.get(packet.readUInt16BE());
    if (peer)
      return this.allocation?.send(peer, packet.subarray(CHANNEL_HEADER, CHANNEL_HEADER + packet.readUInt16BE(2)));
    const message = stun.decode(packet);
    if (message?.type === METHOD.send + KIND.indication) {
      const [to, data] = [stun.decodeAddress(message.fields.get(FIELD.peer)), message.fields.get(FIELD.data)];
      if (to && data) await this.allocation?.send(to, data);
    } else if (message && (message.type & KIND.error) === KIND.request) await this.answer(message);
  }

  close(): void {
    this.allocation?.close();
    this.allocation = undefined;
    this.peers.clear();
    this.channels.clear();
  }

  private async answer(request: stun.Message): Promise<void> {
    const reply = (kind: number, fields: Fields, key?: Buffer): void =>
      this.caller.reply(stun.encode({ type: request.type + kind, id: request.id, fields: new Map(fields) }, key));
    const mapped: Fields = [[FIELD.mapped, stun.encodeAddress(this.caller.address)]];
    if (request.type === METHOD.binding) return reply(KIND.success, mapped);
    // A browser takes nothing from a server that does not ask for a password. It guards nothing, and is not checked.
    if (!request.fields.has(FIELD.integrity)) {
      return reply(KIND.error, [
        [FIELD.error, stun.encodeError(ERROR.unauthorized)],
        [FIELD.realm, Buffer.from(REALM)],
        [FIELD.nonce, Buffer.from(REALM)],
      ]);
    }
    const granted = request.type === METHOD.allocate ? [...mapped, ...(await this.allocate())] : this.amend(request);
    if (typeof granted === 'number') reply(KIND.error, [[FIELD.error, stun.encodeError(granted)]], KEY);
    else reply(KIND.success, granted, KEY);
  }

  /** A request that comes again, because its answer was lost, gets the same allocation. */
  private async allocate(): Promise<Fields> {
    this.allocation ??= new Allocation(this.endpoints, {
      data: (peer, data) => this.deliver(peer, data),
      fail: (peers) => this.caller.fail(`WebRTC to ${peers}`),
    });
    return [
      [FIELD.relayed, stun.encodeAddress(await this.allocation.address)],
      [FIELD.lifetime, stun.word(LIFETIME)],
    ];
  }

  /** Gives the fields of the answer, or an error's code. */
  private amend({ type, fields }: stun.Message): Fields | number {
    if (!this.allocation) return ERROR.noAllocation;
    if (type === METHOD.permit) return [];
    if (type === METHOD.refresh) {
      const isRelease = fields.get(FIELD.lifetime)?.equals(stun.word(0));
      if (isRelease) this.close();
      return [[FIELD.lifetime, stun.word(isRelease ? 0 : LIFETIME)]];
    }
    const [peer, channel] = [stun.decodeAddress(fields.get(FIELD.peer)), fields.get(FIELD.channel)];
    if (type !== METHOD.bindChannel || !peer || channel?.length !== 4) return ERROR.badRequest;
    this.peers.set(channel.readUInt16BE(), peer);
    this.channels.set(hostAndPort(peer), channel.readUInt16BE());
    return [];
  }

  private deliver(peer: Address, data: Buffer): void {
    const channel = this.channels.get(hostAndPort(peer));
    if (channel) return void this.caller.reply(Buffer.concat([stun.pair(channel, data.length), data]));
    const fields: Fields = [
      [FIELD.peer, stun.encodeAddress(peer)],
      [FIELD.data, data],
    ];
    this.caller.reply(
      stun.encode({ type: METHOD.data + KIND.indication, id: randomBytes(12), fields: new Map(fields) }),
    );
  }
}
