// Original file: lab/runners/docker/agent/agent.proto


export interface Description {
  'cidrs'?: (string)[];
  'now'?: (number | string);
}

export interface Description__Output {
  'cidrs': (string)[];
  'now': (number);
}
