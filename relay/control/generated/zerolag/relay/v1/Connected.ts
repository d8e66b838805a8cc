// Original file: relay/control/relay.proto


export interface Connected {
  'player'?: (number);
}

export interface Connected__Output {
  'player': (number);
}
