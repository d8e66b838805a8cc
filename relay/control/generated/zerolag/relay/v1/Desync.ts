// Original file: relay/control/relay.proto


export interface Desync {
  'step'?: (number);
  'atFault'?: (number);
  '_atFault'?: "atFault";
}

export interface Desync__Output {
  'step': (number);
  'atFault'?: (number);
  '_atFault'?: "atFault";
}
