// Original file: relay/control/relay.proto


export interface MatchId {
  'id'?: (string);
}

export interface MatchId__Output {
  'id': (string);
}
