// Original file: relay/control/relay.proto


export interface HashChecked {
  'step'?: (number);
  'player'?: (number);
  'against'?: (number);
  'equal'?: (boolean);
  '_against'?: "against";
}

export interface HashChecked__Output {
  'step': (number);
  'player': (number);
  'against'?: (number);
  'equal': (boolean);
  '_against'?: "against";
}
