// Original file: lab/runners/docker/agent/agent.proto


export interface Value {
  'serialized'?: (Buffer | Uint8Array | string);
}

export interface Value__Output {
  'serialized': (Buffer);
}
