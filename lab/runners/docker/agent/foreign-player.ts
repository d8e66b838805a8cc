import { browserScore } from '../../foreign/local-stage.ts';
import { seatHere } from '../../foreign/parts.ts';
import type { SeatedPlayers, SeatRequest } from '../../foreign/stage.ts';
import type { Opened, Part } from './protocol.ts';

/** Preparing answers with the CPU's score. */
export type ForeignPlayerPart = Part<null, number, SeatRequest, Opened<null, SeatedPlayers>>;

export const part: ForeignPlayerPart = {
  prepare: browserScore,
  open: async (request) => ({ facts: null, methods: seatHere([request]) }),
};
