// Original file: relay/control/relay.proto


export interface SpectatorTicket {
  'token'?: (string);
}

export interface SpectatorTicket__Output {
  'token': (string);
}
