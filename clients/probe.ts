// What a game on any other netcode tells the lab. It imports nothing, and does nothing where there is no lab.

export interface Probe {
  /** The player gave a command. `id` names it on every page, and no other command of the match has it. */
  issued(id: string | number): void;
  /** This frame shows the command's effect, whoever issued it. Only the first call for an `id` counts. */
  shown(id: string | number): void;
  /** The game went back this many steps. 0 is no rollback, and tells the lab that rollbacks are being reported. */
  rollback(depth: number): void;
  /** The hash of the state at a step that can no longer change. Players that differ at a step have desynced. */
  hash(step: number, hash: string | number): void;
  /** One sample of a figure of the game's own, such as the size of a correction. It becomes the metric `game.NAME`. */
  measure(name: string, value: number): void;
}

const lab = (): Probe | undefined => (globalThis as { zerolagProbe?: Probe }).zerolagProbe;

export const probe: Probe = {
  issued: (id) => lab()?.issued(id),
  shown: (id) => lab()?.shown(id),
  rollback: (depth) => lab()?.rollback(depth),
  hash: (step, hash) => lab()?.hash(step, hash),
  measure: (name, value) => lab()?.measure(name, value),
};
