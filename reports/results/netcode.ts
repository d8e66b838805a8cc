// Apart from the schemas, which the report's page must not load.
import type { CellSettings } from './cell.ts';

/** A game on another netcode has none of the engine's settings. */
export function isOnZeroLag({ engine }: CellSettings): boolean {
  return engine.stepRate !== undefined;
}
