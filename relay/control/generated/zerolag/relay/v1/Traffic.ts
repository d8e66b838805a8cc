// Original file: relay/control/relay.proto

import type { PeerTraffic as _zerolag_relay_v1_PeerTraffic, PeerTraffic__Output as _zerolag_relay_v1_PeerTraffic__Output } from '../../../zerolag/relay/v1/PeerTraffic.ts';

export interface Traffic {
  'traffic'?: (_zerolag_relay_v1_PeerTraffic)[];
}

export interface Traffic__Output {
  'traffic': (_zerolag_relay_v1_PeerTraffic__Output)[];
}
