import type { EncodedCommand } from '../protocol/log-entry.ts';
import type { Evidence } from '../replay/replay.ts';
import type { MatchSettings } from '../settings.ts';
import type { Snapshot } from '../state/snapshots.ts';
import type { Lesson } from './lessons.ts';

/** From the session to the simulator. All are plain data, since the two live on different threads. */
export type SimulatorInput =
  | { kind: 'add' | 'remove'; command: EncodedCommand }
  | { kind: 'present'; step: number }
  /** Every command of the steps below this has been sent. */
  | { kind: 'seal'; step: number }
  /** Another hash of this step was equal, so the states up to it are of no use as evidence. */
  | { kind: 'agreed'; step: number }
  | { kind: 'desync' }
  /** The relay wants the state of this step, which is hashed and not sealed yet. */
  | { kind: 'donate'; step: number }
  /** A state of this step or a later one is on its way, and the commands from there on will be needed again. */
  | { kind: 'hold'; step: number }
  /** Go on from this packed state, if it has this hash. */
  | { kind: 'restore'; step: number; hash: number; state: Uint8Array }
  /** The effects of the steps below this are in the past. */
  | { kind: 'hush'; step: number }
  /** The memory of a wave that the view is done with. */
  | { kind: 'spare'; words: Int32Array<ArrayBuffer> };

export type ToSimulator = { kind: 'start'; settings: MatchSettings } | SimulatorInput;

export type EffectFate = 'predicted' | 'confirmed' | 'revoked';

export interface Effect {
  readonly key: string;
  readonly detail: unknown;
  readonly step: number;
  readonly fate: EffectFate;
}

/** What the simulator calls. A snapshot's `words` are lent for the call, so that a wave allocates nothing. */
export interface SimulatorOutput {
  wave(step: number, snapshot: Snapshot, rewound: boolean, lessons: readonly Lesson[] | undefined): void;
  /** Of a sealed step. `last` marks the end of the match. */
  hash(step: number, hash: number, last: boolean): void;
  effect(effect: Effect): void;
  evidence(evidence: Evidence): void;
  /** Answers `donate`. The state is undefined if it cannot be sent. */
  donated?(step: number, state: Uint8Array | undefined): void;
  /** Answers `restore`. */
  restored?(isSound: boolean): void;
  reuse?(words: Int32Array<ArrayBuffer>): void;
}

interface WaveMessage extends Snapshot {
  kind: 'wave';
  step: number;
  words: Int32Array<ArrayBuffer>;
  rewound: boolean;
  lessons: readonly Lesson[] | undefined;
}

export type FromSimulator =
  | { kind: 'loaded' }
  | WaveMessage
  | { kind: 'hash'; step: number; hash: number; last: boolean }
  | { kind: 'donated'; step: number; state: Uint8Array | undefined }
  | { kind: 'restored'; isSound: boolean }
  | { kind: 'effect'; effect: Effect }
  | { kind: 'evidence'; evidence: Evidence };

/** Turns the simulator's calls into messages for the session's thread. A wave's `words` can be transferred. */
export function outputAsMessages(post: (message: FromSimulator) => void): SimulatorOutput {
  // In a browser, new memory for each wave costs more than all its copies.
  const spares: Int32Array<ArrayBuffer>[] = [];
  return {
    wave(step, { words, parts }, rewound, lessons) {
      const copy = spares.pop() ?? new Int32Array(words.length);
      copy.set(words);
      post({ kind: 'wave', step, words: copy, parts, rewound, lessons });
    },
    reuse: (words) => spares.push(words),
    hash: (step, hash, last) => post({ kind: 'hash', step, hash, last }),
    donated: (step, state) => post({ kind: 'donated', step, state }),
    restored: (isSound) => post({ kind: 'restored', isSound }),
    effect: (effect) => post({ kind: 'effect', effect }),
    evidence: (evidence) => post({ kind: 'evidence', evidence }),
  };
}
