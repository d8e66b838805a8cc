// Original file: lab/runners/docker/agent/agent.proto

import type { Value as _zerolag_agent_v1_Value, Value__Output as _zerolag_agent_v1_Value__Output } from '../../../zerolag/agent/v1/Value.ts';

export interface Opened {
  'handle'?: (number);
  'facts'?: (_zerolag_agent_v1_Value | null);
}

export interface Opened__Output {
  'handle': (number);
  'facts': (_zerolag_agent_v1_Value__Output | null);
}
