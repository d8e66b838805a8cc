// Original file: relay/control/relay.proto


export interface CreateMatchRequest {
  'settingsJson'?: (string);
  'rulesJson'?: (string);
  'game'?: (string);
  'mode'?: (string);
  'share'?: (number | string);
  'important'?: (boolean);
  'simulate'?: "mode"|"share";
}

export interface CreateMatchRequest__Output {
  'settingsJson': (string);
  'rulesJson': (string);
  'game': (string);
  'mode'?: (string);
  'share'?: (number);
  'important': (boolean);
  'simulate'?: "mode"|"share";
}
