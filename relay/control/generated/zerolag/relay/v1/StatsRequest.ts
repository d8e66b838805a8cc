// Original file: relay/control/relay.proto

import type { Long } from '@grpc/proto-loader';

export interface StatsRequest {
  'lagSince'?: (number | string | Long);
  'collectGarbage'?: (boolean);
  '_lagSince'?: "lagSince";
}

export interface StatsRequest__Output {
  'lagSince'?: (number);
  'collectGarbage': (boolean);
  '_lagSince'?: "lagSince";
}
