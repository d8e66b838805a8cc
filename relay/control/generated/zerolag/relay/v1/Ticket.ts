// Original file: relay/control/relay.proto


export interface Ticket {
  'id'?: (string);
  'tokens'?: (string)[];
  'simulated'?: (boolean);
}

export interface Ticket__Output {
  'id': (string);
  'tokens': (string)[];
  'simulated': (boolean);
}
