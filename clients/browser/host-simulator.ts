import type { CommandDeclarations, Game, GameOptions } from '../../engine/index.ts';
import { type FromSimulator, outputAsMessages, Simulator, type ToSimulator } from '../../engine/internal.ts';
import { transferablesOf } from './simulator-port.ts';
import { inTurns, TURN_LENGTH } from './turns.ts';

/** Runs the game's waves in this Worker. Call it at the top of the Worker's script, and give the Worker to `connect`. */
export function hostSimulator<State, Commands extends CommandDeclarations, Options extends GameOptions>(
  game: Game<State, Commands, Options>,
): void {
  let simulator: Simulator | undefined;
  const outputs: FromSimulator[] = [];

  const takeTurn = inTurns(() => {
    const end = performance.now() + TURN_LENGTH;
    let work = simulator?.advance() ?? 'idle';
    while (work !== 'idle' && performance.now() < end) work = simulator?.advance() ?? 'idle';
    if (outputs.length > 0) self.postMessage(outputs, { transfer: transferablesOf(outputs) });
    outputs.length = 0;
    return work !== 'idle';
  });

  self.addEventListener('message', ({ data }: MessageEvent<ToSimulator[]>) => {
    for (const input of data) {
      if (input.kind !== 'start') {
        simulator?.receive(input);
        continue;
      }
      const output = outputAsMessages((message) => outputs.push(message));
      simulator = new Simulator(game as unknown as Game, input.settings, output, { ownsThread: true });
      outputs.push({ kind: 'loaded' });
    }
    takeTurn();
  });
}
