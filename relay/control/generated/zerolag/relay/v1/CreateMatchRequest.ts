// Original file: relay/control/relay.proto


export interface CreateMatchRequest {
  'settingsJson'?: (string);
  'rulesJson'?: (string);
  'game'?: (string);
  'mode'?: (string);
  'share'?: (number | string);
  'important'?: (boolean);
  'emptySeats'?: (number)[];
  'maxSpectators'?: (number);
  'spectatorDelay'?: (number);
  'recover'?: (boolean);
  'simulate'?: "mode"|"share";
  '_maxSpectators'?: "maxSpectators";
}

export interface CreateMatchRequest__Output {
  'settingsJson': (string);
  'rulesJson': (string);
  'game': (string);
  'mode'?: (string);
  'share'?: (number);
  'important': (boolean);
  'emptySeats': (number)[];
  'maxSpectators'?: (number);
  'spectatorDelay': (number);
  'recover': (boolean);
  'simulate'?: "mode"|"share";
  '_maxSpectators'?: "maxSpectators";
}
