// Original file: relay/control/relay.proto

import type { Long } from '@grpc/proto-loader';

export interface Stats {
  'uptime'?: (number | string);
  'cpuTime'?: (number | string);
  'residentBytes'?: (number | string | Long);
  'heapBytes'?: (number | string | Long);
  'matches'?: (number);
  'simulatedMatches'?: (number);
  'connections'?: (number);
  'halfOpen'?: (number);
  'packetsIn'?: (number | string | Long);
  'packetsOut'?: (number | string | Long);
  'commands'?: (number | string | Long);
  'lateCommands'?: (number | string | Long);
  'eventLoopLag'?: (number | string)[];
  'lagCursor'?: (number | string | Long);
}

export interface Stats__Output {
  'uptime': (number);
  'cpuTime': (number);
  'residentBytes': (number);
  'heapBytes': (number);
  'matches': (number);
  'simulatedMatches': (number);
  'connections': (number);
  'halfOpen': (number);
  'packetsIn': (number);
  'packetsOut': (number);
  'commands': (number);
  'lateCommands': (number);
  'eventLoopLag': (number)[];
  'lagCursor': (number);
}
