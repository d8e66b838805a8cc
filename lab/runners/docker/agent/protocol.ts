import { deserialize, serialize } from 'node:v8';
import { loadPackageDefinition } from '@grpc/grpc-js';
import { loadSync } from '@grpc/proto-loader';
import { packagePath } from '../../../package-root.ts';
import type { ProtoGrpcType } from './generated/agent.ts';
import type { Value__Output } from './generated/zerolag/agent/v1/Value.ts';

export const AGENT_PORT = 7000;
export const ROLES = ['relay', 'hop', 'player'] as const;
export type Role = (typeof ROLES)[number];

/** Bundles, recordings and profiles are all larger than gRPC allows by default. */
export const UNLIMITED_MESSAGES = { 'grpc.max_receive_message_length': -1 };

const definition = loadSync(packagePath('lab/runners/docker/agent/agent.proto'), { defaults: true });
export const AgentService = (loadPackageDefinition(definition) as unknown as ProtoGrpcType).zerolag.agent.v1.Agent;

export function pack(data: unknown): Value__Output {
  return { serialized: serialize(data) };
}

export function unpack<Data>(value: Value__Output | null): Data {
  return value && deserialize(value.serialized);
}

/** What an agent has opened: the lab reads `facts` once, and calls `methods` from afar. */
export interface Opened<Facts = unknown, Methods = Closable> {
  readonly facts: Facts;
  readonly methods: Methods;
}

export interface Closable {
  close(): Promise<void>;
}

/** What a container does. Each role's module exports one as `part`. */
export interface Part<SetUp = never, Found = unknown, Request = never, Result extends Opened = Opened> {
  prepare(setUp: SetUp): Promise<Found>;
  open(request: Request): Promise<Result>;
}
