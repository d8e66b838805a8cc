// Original file: relay/control/relay.proto


export interface PlayerReason {
  'player'?: (number);
  'reason'?: (string);
}

export interface PlayerReason__Output {
  'player': (number);
  'reason': (string);
}
