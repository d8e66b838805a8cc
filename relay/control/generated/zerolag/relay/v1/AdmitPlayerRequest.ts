// Original file: relay/control/relay.proto


export interface AdmitPlayerRequest {
  'id'?: (string);
  'seat'?: (number);
  '_seat'?: "seat";
}

export interface AdmitPlayerRequest__Output {
  'id': (string);
  'seat'?: (number);
  '_seat'?: "seat";
}
