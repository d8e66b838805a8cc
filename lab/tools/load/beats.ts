import { CommandCodecs, createRandom, type GameModule, type ScriptLine } from '../../../engine/internal.ts';
import { SettingError } from '../../../netem/index.ts';
import type { Beat } from './generator/plan.ts';

const PAYLOADS = 32;

/** A script's repeating lines, with arguments drawn and encoded here, so that a generator needs no game. */
export function beatsOf({ game, randomArgs }: GameModule, script: readonly ScriptLine[], seed: number): Beat[] {
  const codecs = new CommandCodecs(game);
  const random = createRandom(seed);
  const beats = script.flatMap(({ command, every, args }) => {
    if (every === undefined) return [];
    const encoded = Array.from({ length: PAYLOADS }, (_, index) =>
      codecs.encode(command, args ?? randomArgs[command](random, { at: index * every, player: 0 })),
    );
    return { type: encoded[0].type, every, payloads: encoded.map(({ payload }) => [...payload]) };
  });
  if (beats.length > 0) return beats;
  throw new SettingError('The script repeats no command, so there would be no load. Give a line `every`.', ['script']);
}
