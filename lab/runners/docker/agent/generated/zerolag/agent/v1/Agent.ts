// Original file: lab/runners/docker/agent/agent.proto

import type * as grpc from '@grpc/grpc-js'
import type { MethodDefinition } from '@grpc/proto-loader'
import type { CallRequest as _zerolag_agent_v1_CallRequest, CallRequest__Output as _zerolag_agent_v1_CallRequest__Output } from '../../../zerolag/agent/v1/CallRequest.ts';
import type { Description as _zerolag_agent_v1_Description, Description__Output as _zerolag_agent_v1_Description__Output } from '../../../zerolag/agent/v1/Description.ts';
import type { Empty as _zerolag_agent_v1_Empty, Empty__Output as _zerolag_agent_v1_Empty__Output } from '../../../zerolag/agent/v1/Empty.ts';
import type { Opened as _zerolag_agent_v1_Opened, Opened__Output as _zerolag_agent_v1_Opened__Output } from '../../../zerolag/agent/v1/Opened.ts';
import type { Value as _zerolag_agent_v1_Value, Value__Output as _zerolag_agent_v1_Value__Output } from '../../../zerolag/agent/v1/Value.ts';

export interface AgentClient extends grpc.Client {
  Call(argument: _zerolag_agent_v1_CallRequest, metadata: grpc.Metadata, options: grpc.CallOptions, callback: grpc.requestCallback<_zerolag_agent_v1_Value__Output>): grpc.ClientUnaryCall;
  Call(argument: _zerolag_agent_v1_CallRequest, metadata: grpc.Metadata, callback: grpc.requestCallback<_zerolag_agent_v1_Value__Output>): grpc.ClientUnaryCall;
  Call(argument: _zerolag_agent_v1_CallRequest, options: grpc.CallOptions, callback: grpc.requestCallback<_zerolag_agent_v1_Value__Output>): grpc.ClientUnaryCall;
  Call(argument: _zerolag_agent_v1_CallRequest, callback: grpc.requestCallback<_zerolag_agent_v1_Value__Output>): grpc.ClientUnaryCall;
  call(argument: _zerolag_agent_v1_CallRequest, metadata: grpc.Metadata, options: grpc.CallOptions, callback: grpc.requestCallback<_zerolag_agent_v1_Value__Output>): grpc.ClientUnaryCall;
  call(argument: _zerolag_agent_v1_CallRequest, metadata: grpc.Metadata, callback: grpc.requestCallback<_zerolag_agent_v1_Value__Output>): grpc.ClientUnaryCall;
  call(argument: _zerolag_agent_v1_CallRequest, options: grpc.CallOptions, callback: grpc.requestCallback<_zerolag_agent_v1_Value__Output>): grpc.ClientUnaryCall;
  call(argument: _zerolag_agent_v1_CallRequest, callback: grpc.requestCallback<_zerolag_agent_v1_Value__Output>): grpc.ClientUnaryCall;
  
  Describe(argument: _zerolag_agent_v1_Empty, metadata: grpc.Metadata, options: grpc.CallOptions, callback: grpc.requestCallback<_zerolag_agent_v1_Description__Output>): grpc.ClientUnaryCall;
  Describe(argument: _zerolag_agent_v1_Empty, metadata: grpc.Metadata, callback: grpc.requestCallback<_zerolag_agent_v1_Description__Output>): grpc.ClientUnaryCall;
  Describe(argument: _zerolag_agent_v1_Empty, options: grpc.CallOptions, callback: grpc.requestCallback<_zerolag_agent_v1_Description__Output>): grpc.ClientUnaryCall;
  Describe(argument: _zerolag_agent_v1_Empty, callback: grpc.requestCallback<_zerolag_agent_v1_Description__Output>): grpc.ClientUnaryCall;
  describe(argument: _zerolag_agent_v1_Empty, metadata: grpc.Metadata, options: grpc.CallOptions, callback: grpc.requestCallback<_zerolag_agent_v1_Description__Output>): grpc.ClientUnaryCall;
  describe(argument: _zerolag_agent_v1_Empty, metadata: grpc.Metadata, callback: grpc.requestCallback<_zerolag_agent_v1_Description__Output>): grpc.ClientUnaryCall;
  describe(argument: _zerolag_agent_v1_Empty, options: grpc.CallOptions, callback: grpc.requestCallback<_zerolag_agent_v1_Description__Output>): grpc.ClientUnaryCall;
  describe(argument: _zerolag_agent_v1_Empty, callback: grpc.requestCallback<_zerolag_agent_v1_Description__Output>): grpc.ClientUnaryCall;
  
  Open(argument: _zerolag_agent_v1_Value, metadata: grpc.Metadata, options: grpc.CallOptions, callback: grpc.requestCallback<_zerolag_agent_v1_Opened__Output>): grpc.ClientUnaryCall;
  Open(argument: _zerolag_agent_v1_Value, metadata: grpc.Metadata, callback: grpc.requestCallback<_zerolag_agent_v1_Opened__Output>): grpc.ClientUnaryCall;
  Open(argument: _zerolag_agent_v1_Value, options: grpc.CallOptions, callback: grpc.requestCallback<_zerolag_agent_v1_Opened__Output>): grpc.ClientUnaryCall;
  Open(argument: _zerolag_agent_v1_Value, callback: grpc.requestCallback<_zerolag_agent_v1_Opened__Output>): grpc.ClientUnaryCall;
  open(argument: _zerolag_agent_v1_Value, metadata: grpc.Metadata, options: grpc.CallOptions, callback: grpc.requestCallback<_zerolag_agent_v1_Opened__Output>): grpc.ClientUnaryCall;
  open(argument: _zerolag_agent_v1_Value, metadata: grpc.Metadata, callback: grpc.requestCallback<_zerolag_agent_v1_Opened__Output>): grpc.ClientUnaryCall;
  open(argument: _zerolag_agent_v1_Value, options: grpc.CallOptions, callback: grpc.requestCallback<_zerolag_agent_v1_Opened__Output>): grpc.ClientUnaryCall;
  open(argument: _zerolag_agent_v1_Value, callback: grpc.requestCallback<_zerolag_agent_v1_Opened__Output>): grpc.ClientUnaryCall;
  
  Prepare(argument: _zerolag_agent_v1_Value, metadata: grpc.Metadata, options: grpc.CallOptions, callback: grpc.requestCallback<_zerolag_agent_v1_Value__Output>): grpc.ClientUnaryCall;
  Prepare(argument: _zerolag_agent_v1_Value, metadata: grpc.Metadata, callback: grpc.requestCallback<_zerolag_agent_v1_Value__Output>): grpc.ClientUnaryCall;
  Prepare(argument: _zerolag_agent_v1_Value, options: grpc.CallOptions, callback: grpc.requestCallback<_zerolag_agent_v1_Value__Output>): grpc.ClientUnaryCall;
  Prepare(argument: _zerolag_agent_v1_Value, callback: grpc.requestCallback<_zerolag_agent_v1_Value__Output>): grpc.ClientUnaryCall;
  prepare(argument: _zerolag_agent_v1_Value, metadata: grpc.Metadata, options: grpc.CallOptions, callback: grpc.requestCallback<_zerolag_agent_v1_Value__Output>): grpc.ClientUnaryCall;
  prepare(argument: _zerolag_agent_v1_Value, metadata: grpc.Metadata, callback: grpc.requestCallback<_zerolag_agent_v1_Value__Output>): grpc.ClientUnaryCall;
  prepare(argument: _zerolag_agent_v1_Value, options: grpc.CallOptions, callback: grpc.requestCallback<_zerolag_agent_v1_Value__Output>): grpc.ClientUnaryCall;
  prepare(argument: _zerolag_agent_v1_Value, callback: grpc.requestCallback<_zerolag_agent_v1_Value__Output>): grpc.ClientUnaryCall;
  
}

export interface AgentHandlers extends grpc.UntypedServiceImplementation {
  Call: grpc.handleUnaryCall<_zerolag_agent_v1_CallRequest__Output, _zerolag_agent_v1_Value>;
  
  Describe: grpc.handleUnaryCall<_zerolag_agent_v1_Empty__Output, _zerolag_agent_v1_Description>;
  
  Open: grpc.handleUnaryCall<_zerolag_agent_v1_Value__Output, _zerolag_agent_v1_Opened>;
  
  Prepare: grpc.handleUnaryCall<_zerolag_agent_v1_Value__Output, _zerolag_agent_v1_Value>;
  
}

export interface AgentDefinition extends grpc.ServiceDefinition {
  Call: MethodDefinition<_zerolag_agent_v1_CallRequest, _zerolag_agent_v1_Value, _zerolag_agent_v1_CallRequest__Output, _zerolag_agent_v1_Value__Output>
  Describe: MethodDefinition<_zerolag_agent_v1_Empty, _zerolag_agent_v1_Description, _zerolag_agent_v1_Empty__Output, _zerolag_agent_v1_Description__Output>
  Open: MethodDefinition<_zerolag_agent_v1_Value, _zerolag_agent_v1_Opened, _zerolag_agent_v1_Value__Output, _zerolag_agent_v1_Opened__Output>
  Prepare: MethodDefinition<_zerolag_agent_v1_Value, _zerolag_agent_v1_Value, _zerolag_agent_v1_Value__Output, _zerolag_agent_v1_Value__Output>
}
