import { loadPackageDefinition } from '@grpc/grpc-js';
import { loadSync } from '@grpc/proto-loader';
import { ownFile } from '../own-file.ts';
import type { ProtoGrpcType } from './generated/relay.ts';

// `generated/` was made with the same options; `generated.test.ts` has the command.
export const definition = loadSync(ownFile('relay/control/relay.proto'), {
  longs: Number,
  defaults: true,
  oneofs: true,
});

export const RelayService = (loadPackageDefinition(definition) as unknown as ProtoGrpcType).zerolag.relay.v1.Relay;
