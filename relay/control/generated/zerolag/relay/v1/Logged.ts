// Original file: relay/control/relay.proto

import type { LogEntry as _zerolag_relay_v1_LogEntry, LogEntry__Output as _zerolag_relay_v1_LogEntry__Output } from '../../../zerolag/relay/v1/LogEntry.ts';

export interface Logged {
  'entry'?: (_zerolag_relay_v1_LogEntry | null);
  'askedStep'?: (number);
}

export interface Logged__Output {
  'entry': (_zerolag_relay_v1_LogEntry__Output | null);
  'askedStep': (number);
}
