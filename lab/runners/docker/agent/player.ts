import { chromiumPlayers } from '../../browser/chromium-players.ts';
import type { OpenPlayer, PlayerRequest } from '../../browser/stage.ts';
import type { Opened, Part } from './protocol.ts';

/** Preparing starts the browser, and answers with the CPU's score if that was asked for. */
export type PlayerPart = Part<{ score: boolean }, number | null, PlayerRequest, Opened<null, OpenPlayer>>;

const players = chromiumPlayers();

export const part: PlayerPart = {
  async prepare({ score }) {
    await players.browser();
    return score ? players.score() : null;
  },

  async open(request) {
    return { facts: null, methods: await players.open(request) };
  },
};
