// Original file: relay/control/relay.proto


export interface Started {
  'origin'?: (number | string);
}

export interface Started__Output {
  'origin': (number);
}
