// Original file: relay/control/relay.proto

import type { Long } from '@grpc/proto-loader';

export interface PeerTraffic {
  'packetsIn'?: (number | string | Long);
  'bytesIn'?: (number | string | Long);
  'packetsOut'?: (number | string | Long);
  'bytesOut'?: (number | string | Long);
}

export interface PeerTraffic__Output {
  'packetsIn': (number);
  'bytesIn': (number);
  'packetsOut': (number);
  'bytesOut': (number);
}
