// Original file: relay/control/relay.proto

import type { Connected as _zerolag_relay_v1_Connected, Connected__Output as _zerolag_relay_v1_Connected__Output } from '../../../zerolag/relay/v1/Connected.ts';
import type { Started as _zerolag_relay_v1_Started, Started__Output as _zerolag_relay_v1_Started__Output } from '../../../zerolag/relay/v1/Started.ts';
import type { Logged as _zerolag_relay_v1_Logged, Logged__Output as _zerolag_relay_v1_Logged__Output } from '../../../zerolag/relay/v1/Logged.ts';
import type { PlayerReason as _zerolag_relay_v1_PlayerReason, PlayerReason__Output as _zerolag_relay_v1_PlayerReason__Output } from '../../../zerolag/relay/v1/PlayerReason.ts';
import type { HashChecked as _zerolag_relay_v1_HashChecked, HashChecked__Output as _zerolag_relay_v1_HashChecked__Output } from '../../../zerolag/relay/v1/HashChecked.ts';
import type { Desync as _zerolag_relay_v1_Desync, Desync__Output as _zerolag_relay_v1_Desync__Output } from '../../../zerolag/relay/v1/Desync.ts';
import type { Traffic as _zerolag_relay_v1_Traffic, Traffic__Output as _zerolag_relay_v1_Traffic__Output } from '../../../zerolag/relay/v1/Traffic.ts';

export interface Event {
  'at'?: (number | string);
  'connected'?: (_zerolag_relay_v1_Connected | null);
  'started'?: (_zerolag_relay_v1_Started | null);
  'logged'?: (_zerolag_relay_v1_Logged | null);
  'refused'?: (_zerolag_relay_v1_PlayerReason | null);
  'hashChecked'?: (_zerolag_relay_v1_HashChecked | null);
  'desync'?: (_zerolag_relay_v1_Desync | null);
  'left'?: (_zerolag_relay_v1_PlayerReason | null);
  'ended'?: (_zerolag_relay_v1_Traffic | null);
  'kind'?: "connected"|"started"|"logged"|"refused"|"hashChecked"|"desync"|"left"|"ended";
}

export interface Event__Output {
  'at': (number);
  'connected'?: (_zerolag_relay_v1_Connected__Output | null);
  'started'?: (_zerolag_relay_v1_Started__Output | null);
  'logged'?: (_zerolag_relay_v1_Logged__Output | null);
  'refused'?: (_zerolag_relay_v1_PlayerReason__Output | null);
  'hashChecked'?: (_zerolag_relay_v1_HashChecked__Output | null);
  'desync'?: (_zerolag_relay_v1_Desync__Output | null);
  'left'?: (_zerolag_relay_v1_PlayerReason__Output | null);
  'ended'?: (_zerolag_relay_v1_Traffic__Output | null);
  'kind'?: "connected"|"started"|"logged"|"refused"|"hashChecked"|"desync"|"left"|"ended";
}
