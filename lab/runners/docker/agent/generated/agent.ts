import type * as grpc from '@grpc/grpc-js';
import type { MessageTypeDefinition } from '@grpc/proto-loader';

import type { AgentClient as _zerolag_agent_v1_AgentClient, AgentDefinition as _zerolag_agent_v1_AgentDefinition } from './zerolag/agent/v1/Agent.ts';
import type { CallRequest as _zerolag_agent_v1_CallRequest, CallRequest__Output as _zerolag_agent_v1_CallRequest__Output } from './zerolag/agent/v1/CallRequest.ts';
import type { Description as _zerolag_agent_v1_Description, Description__Output as _zerolag_agent_v1_Description__Output } from './zerolag/agent/v1/Description.ts';
import type { Empty as _zerolag_agent_v1_Empty, Empty__Output as _zerolag_agent_v1_Empty__Output } from './zerolag/agent/v1/Empty.ts';
import type { Opened as _zerolag_agent_v1_Opened, Opened__Output as _zerolag_agent_v1_Opened__Output } from './zerolag/agent/v1/Opened.ts';
import type { Value as _zerolag_agent_v1_Value, Value__Output as _zerolag_agent_v1_Value__Output } from './zerolag/agent/v1/Value.ts';

type SubtypeConstructor<Constructor extends new (...args: any) => any, Subtype> = {
  new(...args: ConstructorParameters<Constructor>): Subtype;
};

export interface ProtoGrpcType {
  zerolag: {
    agent: {
      v1: {
        Agent: SubtypeConstructor<typeof grpc.Client, _zerolag_agent_v1_AgentClient> & { service: _zerolag_agent_v1_AgentDefinition }
        CallRequest: MessageTypeDefinition<_zerolag_agent_v1_CallRequest, _zerolag_agent_v1_CallRequest__Output>
        Description: MessageTypeDefinition<_zerolag_agent_v1_Description, _zerolag_agent_v1_Description__Output>
        Empty: MessageTypeDefinition<_zerolag_agent_v1_Empty, _zerolag_agent_v1_Empty__Output>
        Opened: MessageTypeDefinition<_zerolag_agent_v1_Opened, _zerolag_agent_v1_Opened__Output>
        Value: MessageTypeDefinition<_zerolag_agent_v1_Value, _zerolag_agent_v1_Value__Output>
      }
    }
  }
}

