// Original file: relay/control/relay.proto

import type { PeerTraffic as _zerolag_relay_v1_PeerTraffic, PeerTraffic__Output as _zerolag_relay_v1_PeerTraffic__Output } from '../../../zerolag/relay/v1/PeerTraffic.ts';

export interface Outcome {
  'reason'?: (string);
  'error'?: (string);
  'traffic'?: (_zerolag_relay_v1_PeerTraffic)[];
  '_error'?: "error";
}

export interface Outcome__Output {
  'reason': (string);
  'error'?: (string);
  'traffic': (_zerolag_relay_v1_PeerTraffic__Output)[];
  '_error'?: "error";
}
