// Original file: lab/runners/docker/agent/agent.proto

import type { Value as _zerolag_agent_v1_Value, Value__Output as _zerolag_agent_v1_Value__Output } from '../../../zerolag/agent/v1/Value.ts';

export interface CallRequest {
  'handle'?: (number);
  'method'?: (string);
  'arguments'?: (_zerolag_agent_v1_Value | null);
}

export interface CallRequest__Output {
  'handle': (number);
  'method': (string);
  'arguments': (_zerolag_agent_v1_Value__Output | null);
}
