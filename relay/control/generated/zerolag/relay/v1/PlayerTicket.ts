// Original file: relay/control/relay.proto


export interface PlayerTicket {
  'player'?: (number);
  'token'?: (string);
}

export interface PlayerTicket__Output {
  'player': (number);
  'token': (string);
}
