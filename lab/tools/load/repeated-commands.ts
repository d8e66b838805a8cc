import { groups, pairs } from 'd3-array';
import type { Span } from '../../../clients/internal.ts';
import { CommandCodecs, createRandom, type GameModule, type ScriptLine } from '../../../engine/internal.ts';
import { SettingError } from '../../../netem/index.ts';
import type { RepeatedCommand } from './generator/plan.ts';

const PAYLOADS = 32;

/**
 * A script's repeating lines or, if it has none, as a recording has not, all of it over and over. Arguments are drawn
 * and encoded here, so that a generator needs no game.
 */
export function repeatedCommandsOf(
  module: GameModule,
  script: readonly ScriptLine[],
  seed: number,
  measured: Span,
): RepeatedCommand[] {
  const codecs = new CommandCodecs(module.game);
  const random = createRandom(seed);
  const encode = (
    command: string,
    moments: readonly Pick<ScriptLine, 'at' | 'args'>[],
    gaps: number[],
  ): RepeatedCommand => {
    const encoded = moments.map(({ at = 0, args }) =>
      codecs.encode(command, args ?? module.randomArgs?.[command]?.(random, { at, player: 0 })),
    );
    return { type: encoded[0].type, gaps, payloads: encoded.map(({ payload }) => [...payload]) };
  };
  const repeating = script.flatMap(({ command, every, args }) => {
    if (every === undefined) return [];
    const moments = Array.from({ length: PAYLOADS }, (_, index) => ({ at: index * every, args }));
    return encode(command, moments, [every]);
  });
  if (repeating.length > 0) return repeating;
  if (script.length === 0) {
    throw new SettingError('The script issues no command, so there would be no load. Choose another.', ['script']);
  }
  const inOrder = script.map((line) => ({ ...line, at: line.at ?? 0 })).sort((one, other) => one.at - other.at);
  return groups(inOrder, ({ command }) => command).map(([command, lines]) => {
    const nextRound = lines[0].at + measured.to;
    const gaps = pairs([...lines.map(({ at }) => at), nextRound], (at, next) => next - at);
    return encode(command, lines, gaps);
  });
}
