// Original file: relay/control/relay.proto

import type { Event as _zerolag_relay_v1_Event, Event__Output as _zerolag_relay_v1_Event__Output } from '../../../zerolag/relay/v1/Event.ts';
import type { Outcome as _zerolag_relay_v1_Outcome, Outcome__Output as _zerolag_relay_v1_Outcome__Output } from '../../../zerolag/relay/v1/Outcome.ts';

export interface MatchNews {
  'events'?: (_zerolag_relay_v1_Event)[];
  'outcome'?: (_zerolag_relay_v1_Outcome | null);
}

export interface MatchNews__Output {
  'events': (_zerolag_relay_v1_Event__Output)[];
  'outcome': (_zerolag_relay_v1_Outcome__Output | null);
}
