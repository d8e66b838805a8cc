// Original file: relay/control/relay.proto

import type { Long } from '@grpc/proto-loader';

export interface LogEntry {
  'index'?: (number);
  'verdict'?: (string);
  'player'?: (number);
  'sequence'?: (number | string | Long);
  'step'?: (number);
  'type'?: (number);
  'payload'?: (Buffer | Uint8Array | string);
}

export interface LogEntry__Output {
  'index': (number);
  'verdict': (string);
  'player': (number);
  'sequence': (number);
  'step': (number);
  'type': (number);
  'payload': (Buffer);
}
