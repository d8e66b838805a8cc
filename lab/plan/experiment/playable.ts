import { SettingError } from '../../../netem/index.ts';
import type { Condition } from '../../../reports/index.ts';
import { at } from './problem.ts';
import { parseExpectation } from './threshold.ts';

/** The file's `playable`, read; null where it leaves the defaults. Throws `SettingError`. */
export function readPlayable(written: readonly string[] | undefined): Condition[] | null {
  return written?.map((expect, index) => at(['playable', index], () => conditionOf(expect))) ?? null;
}

function conditionOf(expect: string): Condition {
  const { figure, of, operator, limit } = parseExpectation(expect);
  if (of !== 'cell') {
    throw new SettingError(`Each player must meet it, so it names none. Begin it with ${figure.name}.`);
  }
  if (figure.kind !== 'matches' || figure.name === 'playableRate') {
    throw new SettingError(`${figure.name} is no figure of one player in one match. Make it a threshold.`);
  }
  return { expect, metric: figure.name, operator, limit };
}
