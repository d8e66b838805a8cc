import { serveHere } from '../../foreign/parts.ts';
import type { RunningServer, ServerRequest } from '../../foreign/stage.ts';
import type { Opened, Part } from './protocol.ts';

interface SetUp {
  /** Where the gateways listen: on the hops' side alone. */
  readonly host: string;
  readonly patience: number;
}

export type ForeignServerPart = Part<SetUp, void, ServerRequest, Opened<null, RunningServer>>;

let setUp: SetUp;

export const part: ForeignServerPart = {
  async prepare(given) {
    setUp = given;
  },

  async open(request) {
    return { facts: null, methods: serveHere(request, setUp.host, setUp.patience) };
  },
};
