import { InputError } from '../exit.ts';
import { firstProgram, programNamedBy } from './program.ts';

/** The path of k6, from `K6_PATH` or the PATH. Throws an `InputError` that says how to get it. */
export function findK6(): string {
  const found = programNamedBy('K6_PATH') ?? firstProgram(['k6']);
  if (found) return found;
  throw new InputError(
    'k6 was not found. Install it (`brew install k6`, `winget install k6`, `conda install -c conda-forge k6`, or see ' +
      'https://grafana.com/docs/k6/latest/set-up/install-k6/), or set K6_PATH to it. The npm package "k6" is not the program.',
  );
}
