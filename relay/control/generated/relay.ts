import type * as grpc from '@grpc/grpc-js';
import type { MessageTypeDefinition } from '@grpc/proto-loader';

import type { AdmitPlayerRequest as _zerolag_relay_v1_AdmitPlayerRequest, AdmitPlayerRequest__Output as _zerolag_relay_v1_AdmitPlayerRequest__Output } from './zerolag/relay/v1/AdmitPlayerRequest.ts';
import type { Connected as _zerolag_relay_v1_Connected, Connected__Output as _zerolag_relay_v1_Connected__Output } from './zerolag/relay/v1/Connected.ts';
import type { CreateMatchRequest as _zerolag_relay_v1_CreateMatchRequest, CreateMatchRequest__Output as _zerolag_relay_v1_CreateMatchRequest__Output } from './zerolag/relay/v1/CreateMatchRequest.ts';
import type { Desync as _zerolag_relay_v1_Desync, Desync__Output as _zerolag_relay_v1_Desync__Output } from './zerolag/relay/v1/Desync.ts';
import type { Empty as _zerolag_relay_v1_Empty, Empty__Output as _zerolag_relay_v1_Empty__Output } from './zerolag/relay/v1/Empty.ts';
import type { Event as _zerolag_relay_v1_Event, Event__Output as _zerolag_relay_v1_Event__Output } from './zerolag/relay/v1/Event.ts';
import type { HashChecked as _zerolag_relay_v1_HashChecked, HashChecked__Output as _zerolag_relay_v1_HashChecked__Output } from './zerolag/relay/v1/HashChecked.ts';
import type { LogEntry as _zerolag_relay_v1_LogEntry, LogEntry__Output as _zerolag_relay_v1_LogEntry__Output } from './zerolag/relay/v1/LogEntry.ts';
import type { Logged as _zerolag_relay_v1_Logged, Logged__Output as _zerolag_relay_v1_Logged__Output } from './zerolag/relay/v1/Logged.ts';
import type { MatchId as _zerolag_relay_v1_MatchId, MatchId__Output as _zerolag_relay_v1_MatchId__Output } from './zerolag/relay/v1/MatchId.ts';
import type { MatchNews as _zerolag_relay_v1_MatchNews, MatchNews__Output as _zerolag_relay_v1_MatchNews__Output } from './zerolag/relay/v1/MatchNews.ts';
import type { Outcome as _zerolag_relay_v1_Outcome, Outcome__Output as _zerolag_relay_v1_Outcome__Output } from './zerolag/relay/v1/Outcome.ts';
import type { PeerTraffic as _zerolag_relay_v1_PeerTraffic, PeerTraffic__Output as _zerolag_relay_v1_PeerTraffic__Output } from './zerolag/relay/v1/PeerTraffic.ts';
import type { PlayerReason as _zerolag_relay_v1_PlayerReason, PlayerReason__Output as _zerolag_relay_v1_PlayerReason__Output } from './zerolag/relay/v1/PlayerReason.ts';
import type { PlayerTicket as _zerolag_relay_v1_PlayerTicket, PlayerTicket__Output as _zerolag_relay_v1_PlayerTicket__Output } from './zerolag/relay/v1/PlayerTicket.ts';
import type { RelayClient as _zerolag_relay_v1_RelayClient, RelayDefinition as _zerolag_relay_v1_RelayDefinition } from './zerolag/relay/v1/Relay.ts';
import type { SpectatorTicket as _zerolag_relay_v1_SpectatorTicket, SpectatorTicket__Output as _zerolag_relay_v1_SpectatorTicket__Output } from './zerolag/relay/v1/SpectatorTicket.ts';
import type { Started as _zerolag_relay_v1_Started, Started__Output as _zerolag_relay_v1_Started__Output } from './zerolag/relay/v1/Started.ts';
import type { Stats as _zerolag_relay_v1_Stats, Stats__Output as _zerolag_relay_v1_Stats__Output } from './zerolag/relay/v1/Stats.ts';
import type { StatsRequest as _zerolag_relay_v1_StatsRequest, StatsRequest__Output as _zerolag_relay_v1_StatsRequest__Output } from './zerolag/relay/v1/StatsRequest.ts';
import type { Ticket as _zerolag_relay_v1_Ticket, Ticket__Output as _zerolag_relay_v1_Ticket__Output } from './zerolag/relay/v1/Ticket.ts';
import type { Traffic as _zerolag_relay_v1_Traffic, Traffic__Output as _zerolag_relay_v1_Traffic__Output } from './zerolag/relay/v1/Traffic.ts';

type SubtypeConstructor<Constructor extends new (...args: any) => any, Subtype> = {
  new(...args: ConstructorParameters<Constructor>): Subtype;
};

export interface ProtoGrpcType {
  zerolag: {
    relay: {
      v1: {
        AdmitPlayerRequest: MessageTypeDefinition<_zerolag_relay_v1_AdmitPlayerRequest, _zerolag_relay_v1_AdmitPlayerRequest__Output>
        Connected: MessageTypeDefinition<_zerolag_relay_v1_Connected, _zerolag_relay_v1_Connected__Output>
        CreateMatchRequest: MessageTypeDefinition<_zerolag_relay_v1_CreateMatchRequest, _zerolag_relay_v1_CreateMatchRequest__Output>
        Desync: MessageTypeDefinition<_zerolag_relay_v1_Desync, _zerolag_relay_v1_Desync__Output>
        Empty: MessageTypeDefinition<_zerolag_relay_v1_Empty, _zerolag_relay_v1_Empty__Output>
        Event: MessageTypeDefinition<_zerolag_relay_v1_Event, _zerolag_relay_v1_Event__Output>
        HashChecked: MessageTypeDefinition<_zerolag_relay_v1_HashChecked, _zerolag_relay_v1_HashChecked__Output>
        LogEntry: MessageTypeDefinition<_zerolag_relay_v1_LogEntry, _zerolag_relay_v1_LogEntry__Output>
        Logged: MessageTypeDefinition<_zerolag_relay_v1_Logged, _zerolag_relay_v1_Logged__Output>
        MatchId: MessageTypeDefinition<_zerolag_relay_v1_MatchId, _zerolag_relay_v1_MatchId__Output>
        MatchNews: MessageTypeDefinition<_zerolag_relay_v1_MatchNews, _zerolag_relay_v1_MatchNews__Output>
        Outcome: MessageTypeDefinition<_zerolag_relay_v1_Outcome, _zerolag_relay_v1_Outcome__Output>
        PeerTraffic: MessageTypeDefinition<_zerolag_relay_v1_PeerTraffic, _zerolag_relay_v1_PeerTraffic__Output>
        PlayerReason: MessageTypeDefinition<_zerolag_relay_v1_PlayerReason, _zerolag_relay_v1_PlayerReason__Output>
        PlayerTicket: MessageTypeDefinition<_zerolag_relay_v1_PlayerTicket, _zerolag_relay_v1_PlayerTicket__Output>
        Relay: SubtypeConstructor<typeof grpc.Client, _zerolag_relay_v1_RelayClient> & { service: _zerolag_relay_v1_RelayDefinition }
        SpectatorTicket: MessageTypeDefinition<_zerolag_relay_v1_SpectatorTicket, _zerolag_relay_v1_SpectatorTicket__Output>
        Started: MessageTypeDefinition<_zerolag_relay_v1_Started, _zerolag_relay_v1_Started__Output>
        Stats: MessageTypeDefinition<_zerolag_relay_v1_Stats, _zerolag_relay_v1_Stats__Output>
        StatsRequest: MessageTypeDefinition<_zerolag_relay_v1_StatsRequest, _zerolag_relay_v1_StatsRequest__Output>
        Ticket: MessageTypeDefinition<_zerolag_relay_v1_Ticket, _zerolag_relay_v1_Ticket__Output>
        Traffic: MessageTypeDefinition<_zerolag_relay_v1_Traffic, _zerolag_relay_v1_Traffic__Output>
      }
    }
  }
}

