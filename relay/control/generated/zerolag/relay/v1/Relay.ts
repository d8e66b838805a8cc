// Original file: relay/control/relay.proto

import type * as grpc from '@grpc/grpc-js'
import type { MethodDefinition } from '@grpc/proto-loader'
import type { AdmitPlayerRequest as _zerolag_relay_v1_AdmitPlayerRequest, AdmitPlayerRequest__Output as _zerolag_relay_v1_AdmitPlayerRequest__Output } from '../../../zerolag/relay/v1/AdmitPlayerRequest.ts';
import type { CreateMatchRequest as _zerolag_relay_v1_CreateMatchRequest, CreateMatchRequest__Output as _zerolag_relay_v1_CreateMatchRequest__Output } from '../../../zerolag/relay/v1/CreateMatchRequest.ts';
import type { Empty as _zerolag_relay_v1_Empty, Empty__Output as _zerolag_relay_v1_Empty__Output } from '../../../zerolag/relay/v1/Empty.ts';
import type { MatchId as _zerolag_relay_v1_MatchId, MatchId__Output as _zerolag_relay_v1_MatchId__Output } from '../../../zerolag/relay/v1/MatchId.ts';
import type { MatchNews as _zerolag_relay_v1_MatchNews, MatchNews__Output as _zerolag_relay_v1_MatchNews__Output } from '../../../zerolag/relay/v1/MatchNews.ts';
import type { PlayerTicket as _zerolag_relay_v1_PlayerTicket, PlayerTicket__Output as _zerolag_relay_v1_PlayerTicket__Output } from '../../../zerolag/relay/v1/PlayerTicket.ts';
import type { SpectatorTicket as _zerolag_relay_v1_SpectatorTicket, SpectatorTicket__Output as _zerolag_relay_v1_SpectatorTicket__Output } from '../../../zerolag/relay/v1/SpectatorTicket.ts';
import type { Stats as _zerolag_relay_v1_Stats, Stats__Output as _zerolag_relay_v1_Stats__Output } from '../../../zerolag/relay/v1/Stats.ts';
import type { StatsRequest as _zerolag_relay_v1_StatsRequest, StatsRequest__Output as _zerolag_relay_v1_StatsRequest__Output } from '../../../zerolag/relay/v1/StatsRequest.ts';
import type { Ticket as _zerolag_relay_v1_Ticket, Ticket__Output as _zerolag_relay_v1_Ticket__Output } from '../../../zerolag/relay/v1/Ticket.ts';
import type { Traffic as _zerolag_relay_v1_Traffic, Traffic__Output as _zerolag_relay_v1_Traffic__Output } from '../../../zerolag/relay/v1/Traffic.ts';

export interface RelayClient extends grpc.Client {
  AdmitPlayer(argument: _zerolag_relay_v1_AdmitPlayerRequest, metadata: grpc.Metadata, options: grpc.CallOptions, callback: grpc.requestCallback<_zerolag_relay_v1_PlayerTicket__Output>): grpc.ClientUnaryCall;
  AdmitPlayer(argument: _zerolag_relay_v1_AdmitPlayerRequest, metadata: grpc.Metadata, callback: grpc.requestCallback<_zerolag_relay_v1_PlayerTicket__Output>): grpc.ClientUnaryCall;
  AdmitPlayer(argument: _zerolag_relay_v1_AdmitPlayerRequest, options: grpc.CallOptions, callback: grpc.requestCallback<_zerolag_relay_v1_PlayerTicket__Output>): grpc.ClientUnaryCall;
  AdmitPlayer(argument: _zerolag_relay_v1_AdmitPlayerRequest, callback: grpc.requestCallback<_zerolag_relay_v1_PlayerTicket__Output>): grpc.ClientUnaryCall;
  admitPlayer(argument: _zerolag_relay_v1_AdmitPlayerRequest, metadata: grpc.Metadata, options: grpc.CallOptions, callback: grpc.requestCallback<_zerolag_relay_v1_PlayerTicket__Output>): grpc.ClientUnaryCall;
  admitPlayer(argument: _zerolag_relay_v1_AdmitPlayerRequest, metadata: grpc.Metadata, callback: grpc.requestCallback<_zerolag_relay_v1_PlayerTicket__Output>): grpc.ClientUnaryCall;
  admitPlayer(argument: _zerolag_relay_v1_AdmitPlayerRequest, options: grpc.CallOptions, callback: grpc.requestCallback<_zerolag_relay_v1_PlayerTicket__Output>): grpc.ClientUnaryCall;
  admitPlayer(argument: _zerolag_relay_v1_AdmitPlayerRequest, callback: grpc.requestCallback<_zerolag_relay_v1_PlayerTicket__Output>): grpc.ClientUnaryCall;
  
  AdmitSpectator(argument: _zerolag_relay_v1_MatchId, metadata: grpc.Metadata, options: grpc.CallOptions, callback: grpc.requestCallback<_zerolag_relay_v1_SpectatorTicket__Output>): grpc.ClientUnaryCall;
  AdmitSpectator(argument: _zerolag_relay_v1_MatchId, metadata: grpc.Metadata, callback: grpc.requestCallback<_zerolag_relay_v1_SpectatorTicket__Output>): grpc.ClientUnaryCall;
  AdmitSpectator(argument: _zerolag_relay_v1_MatchId, options: grpc.CallOptions, callback: grpc.requestCallback<_zerolag_relay_v1_SpectatorTicket__Output>): grpc.ClientUnaryCall;
  AdmitSpectator(argument: _zerolag_relay_v1_MatchId, callback: grpc.requestCallback<_zerolag_relay_v1_SpectatorTicket__Output>): grpc.ClientUnaryCall;
  admitSpectator(argument: _zerolag_relay_v1_MatchId, metadata: grpc.Metadata, options: grpc.CallOptions, callback: grpc.requestCallback<_zerolag_relay_v1_SpectatorTicket__Output>): grpc.ClientUnaryCall;
  admitSpectator(argument: _zerolag_relay_v1_MatchId, metadata: grpc.Metadata, callback: grpc.requestCallback<_zerolag_relay_v1_SpectatorTicket__Output>): grpc.ClientUnaryCall;
  admitSpectator(argument: _zerolag_relay_v1_MatchId, options: grpc.CallOptions, callback: grpc.requestCallback<_zerolag_relay_v1_SpectatorTicket__Output>): grpc.ClientUnaryCall;
  admitSpectator(argument: _zerolag_relay_v1_MatchId, callback: grpc.requestCallback<_zerolag_relay_v1_SpectatorTicket__Output>): grpc.ClientUnaryCall;
  
  CreateMatch(argument: _zerolag_relay_v1_CreateMatchRequest, metadata: grpc.Metadata, options: grpc.CallOptions, callback: grpc.requestCallback<_zerolag_relay_v1_Ticket__Output>): grpc.ClientUnaryCall;
  CreateMatch(argument: _zerolag_relay_v1_CreateMatchRequest, metadata: grpc.Metadata, callback: grpc.requestCallback<_zerolag_relay_v1_Ticket__Output>): grpc.ClientUnaryCall;
  CreateMatch(argument: _zerolag_relay_v1_CreateMatchRequest, options: grpc.CallOptions, callback: grpc.requestCallback<_zerolag_relay_v1_Ticket__Output>): grpc.ClientUnaryCall;
  CreateMatch(argument: _zerolag_relay_v1_CreateMatchRequest, callback: grpc.requestCallback<_zerolag_relay_v1_Ticket__Output>): grpc.ClientUnaryCall;
  createMatch(argument: _zerolag_relay_v1_CreateMatchRequest, metadata: grpc.Metadata, options: grpc.CallOptions, callback: grpc.requestCallback<_zerolag_relay_v1_Ticket__Output>): grpc.ClientUnaryCall;
  createMatch(argument: _zerolag_relay_v1_CreateMatchRequest, metadata: grpc.Metadata, callback: grpc.requestCallback<_zerolag_relay_v1_Ticket__Output>): grpc.ClientUnaryCall;
  createMatch(argument: _zerolag_relay_v1_CreateMatchRequest, options: grpc.CallOptions, callback: grpc.requestCallback<_zerolag_relay_v1_Ticket__Output>): grpc.ClientUnaryCall;
  createMatch(argument: _zerolag_relay_v1_CreateMatchRequest, callback: grpc.requestCallback<_zerolag_relay_v1_Ticket__Output>): grpc.ClientUnaryCall;
  
  EndMatch(argument: _zerolag_relay_v1_MatchId, metadata: grpc.Metadata, options: grpc.CallOptions, callback: grpc.requestCallback<_zerolag_relay_v1_Empty__Output>): grpc.ClientUnaryCall;
  EndMatch(argument: _zerolag_relay_v1_MatchId, metadata: grpc.Metadata, callback: grpc.requestCallback<_zerolag_relay_v1_Empty__Output>): grpc.ClientUnaryCall;
  EndMatch(argument: _zerolag_relay_v1_MatchId, options: grpc.CallOptions, callback: grpc.requestCallback<_zerolag_relay_v1_Empty__Output>): grpc.ClientUnaryCall;
  EndMatch(argument: _zerolag_relay_v1_MatchId, callback: grpc.requestCallback<_zerolag_relay_v1_Empty__Output>): grpc.ClientUnaryCall;
  endMatch(argument: _zerolag_relay_v1_MatchId, metadata: grpc.Metadata, options: grpc.CallOptions, callback: grpc.requestCallback<_zerolag_relay_v1_Empty__Output>): grpc.ClientUnaryCall;
  endMatch(argument: _zerolag_relay_v1_MatchId, metadata: grpc.Metadata, callback: grpc.requestCallback<_zerolag_relay_v1_Empty__Output>): grpc.ClientUnaryCall;
  endMatch(argument: _zerolag_relay_v1_MatchId, options: grpc.CallOptions, callback: grpc.requestCallback<_zerolag_relay_v1_Empty__Output>): grpc.ClientUnaryCall;
  endMatch(argument: _zerolag_relay_v1_MatchId, callback: grpc.requestCallback<_zerolag_relay_v1_Empty__Output>): grpc.ClientUnaryCall;
  
  GetStats(argument: _zerolag_relay_v1_StatsRequest, metadata: grpc.Metadata, options: grpc.CallOptions, callback: grpc.requestCallback<_zerolag_relay_v1_Stats__Output>): grpc.ClientUnaryCall;
  GetStats(argument: _zerolag_relay_v1_StatsRequest, metadata: grpc.Metadata, callback: grpc.requestCallback<_zerolag_relay_v1_Stats__Output>): grpc.ClientUnaryCall;
  GetStats(argument: _zerolag_relay_v1_StatsRequest, options: grpc.CallOptions, callback: grpc.requestCallback<_zerolag_relay_v1_Stats__Output>): grpc.ClientUnaryCall;
  GetStats(argument: _zerolag_relay_v1_StatsRequest, callback: grpc.requestCallback<_zerolag_relay_v1_Stats__Output>): grpc.ClientUnaryCall;
  getStats(argument: _zerolag_relay_v1_StatsRequest, metadata: grpc.Metadata, options: grpc.CallOptions, callback: grpc.requestCallback<_zerolag_relay_v1_Stats__Output>): grpc.ClientUnaryCall;
  getStats(argument: _zerolag_relay_v1_StatsRequest, metadata: grpc.Metadata, callback: grpc.requestCallback<_zerolag_relay_v1_Stats__Output>): grpc.ClientUnaryCall;
  getStats(argument: _zerolag_relay_v1_StatsRequest, options: grpc.CallOptions, callback: grpc.requestCallback<_zerolag_relay_v1_Stats__Output>): grpc.ClientUnaryCall;
  getStats(argument: _zerolag_relay_v1_StatsRequest, callback: grpc.requestCallback<_zerolag_relay_v1_Stats__Output>): grpc.ClientUnaryCall;
  
  GetTraffic(argument: _zerolag_relay_v1_MatchId, metadata: grpc.Metadata, options: grpc.CallOptions, callback: grpc.requestCallback<_zerolag_relay_v1_Traffic__Output>): grpc.ClientUnaryCall;
  GetTraffic(argument: _zerolag_relay_v1_MatchId, metadata: grpc.Metadata, callback: grpc.requestCallback<_zerolag_relay_v1_Traffic__Output>): grpc.ClientUnaryCall;
  GetTraffic(argument: _zerolag_relay_v1_MatchId, options: grpc.CallOptions, callback: grpc.requestCallback<_zerolag_relay_v1_Traffic__Output>): grpc.ClientUnaryCall;
  GetTraffic(argument: _zerolag_relay_v1_MatchId, callback: grpc.requestCallback<_zerolag_relay_v1_Traffic__Output>): grpc.ClientUnaryCall;
  getTraffic(argument: _zerolag_relay_v1_MatchId, metadata: grpc.Metadata, options: grpc.CallOptions, callback: grpc.requestCallback<_zerolag_relay_v1_Traffic__Output>): grpc.ClientUnaryCall;
  getTraffic(argument: _zerolag_relay_v1_MatchId, metadata: grpc.Metadata, callback: grpc.requestCallback<_zerolag_relay_v1_Traffic__Output>): grpc.ClientUnaryCall;
  getTraffic(argument: _zerolag_relay_v1_MatchId, options: grpc.CallOptions, callback: grpc.requestCallback<_zerolag_relay_v1_Traffic__Output>): grpc.ClientUnaryCall;
  getTraffic(argument: _zerolag_relay_v1_MatchId, callback: grpc.requestCallback<_zerolag_relay_v1_Traffic__Output>): grpc.ClientUnaryCall;
  
  WatchMatch(argument: _zerolag_relay_v1_MatchId, metadata: grpc.Metadata, options?: grpc.CallOptions): grpc.ClientReadableStream<_zerolag_relay_v1_MatchNews__Output>;
  WatchMatch(argument: _zerolag_relay_v1_MatchId, options?: grpc.CallOptions): grpc.ClientReadableStream<_zerolag_relay_v1_MatchNews__Output>;
  watchMatch(argument: _zerolag_relay_v1_MatchId, metadata: grpc.Metadata, options?: grpc.CallOptions): grpc.ClientReadableStream<_zerolag_relay_v1_MatchNews__Output>;
  watchMatch(argument: _zerolag_relay_v1_MatchId, options?: grpc.CallOptions): grpc.ClientReadableStream<_zerolag_relay_v1_MatchNews__Output>;
  
}

export interface RelayHandlers extends grpc.UntypedServiceImplementation {
  AdmitPlayer: grpc.handleUnaryCall<_zerolag_relay_v1_AdmitPlayerRequest__Output, _zerolag_relay_v1_PlayerTicket>;
  
  AdmitSpectator: grpc.handleUnaryCall<_zerolag_relay_v1_MatchId__Output, _zerolag_relay_v1_SpectatorTicket>;
  
  CreateMatch: grpc.handleUnaryCall<_zerolag_relay_v1_CreateMatchRequest__Output, _zerolag_relay_v1_Ticket>;
  
  EndMatch: grpc.handleUnaryCall<_zerolag_relay_v1_MatchId__Output, _zerolag_relay_v1_Empty>;
  
  GetStats: grpc.handleUnaryCall<_zerolag_relay_v1_StatsRequest__Output, _zerolag_relay_v1_Stats>;
  
  GetTraffic: grpc.handleUnaryCall<_zerolag_relay_v1_MatchId__Output, _zerolag_relay_v1_Traffic>;
  
  WatchMatch: grpc.handleServerStreamingCall<_zerolag_relay_v1_MatchId__Output, _zerolag_relay_v1_MatchNews>;
  
}

export interface RelayDefinition extends grpc.ServiceDefinition {
  AdmitPlayer: MethodDefinition<_zerolag_relay_v1_AdmitPlayerRequest, _zerolag_relay_v1_PlayerTicket, _zerolag_relay_v1_AdmitPlayerRequest__Output, _zerolag_relay_v1_PlayerTicket__Output>
  AdmitSpectator: MethodDefinition<_zerolag_relay_v1_MatchId, _zerolag_relay_v1_SpectatorTicket, _zerolag_relay_v1_MatchId__Output, _zerolag_relay_v1_SpectatorTicket__Output>
  CreateMatch: MethodDefinition<_zerolag_relay_v1_CreateMatchRequest, _zerolag_relay_v1_Ticket, _zerolag_relay_v1_CreateMatchRequest__Output, _zerolag_relay_v1_Ticket__Output>
  EndMatch: MethodDefinition<_zerolag_relay_v1_MatchId, _zerolag_relay_v1_Empty, _zerolag_relay_v1_MatchId__Output, _zerolag_relay_v1_Empty__Output>
  GetStats: MethodDefinition<_zerolag_relay_v1_StatsRequest, _zerolag_relay_v1_Stats, _zerolag_relay_v1_StatsRequest__Output, _zerolag_relay_v1_Stats__Output>
  GetTraffic: MethodDefinition<_zerolag_relay_v1_MatchId, _zerolag_relay_v1_Traffic, _zerolag_relay_v1_MatchId__Output, _zerolag_relay_v1_Traffic__Output>
  WatchMatch: MethodDefinition<_zerolag_relay_v1_MatchId, _zerolag_relay_v1_MatchNews, _zerolag_relay_v1_MatchId__Output, _zerolag_relay_v1_MatchNews__Output>
}
