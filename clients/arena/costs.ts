import { costModel } from '../cost-table.ts';

/** As `zerolag calibrate arena --vary entities=200,1000,4000` measured them. */
export const costs = costModel({
  game: 'arena',
  option: 'entities',
  samples: [
    { at: 200, step: 0.00017, copy: 0.00346, hash: 0.0403, wave: 0.101, view: 0.281, network: 0.234 },
    { at: 1000, step: 0.0116, copy: 0.00448, hash: 0.03, wave: 0.133, view: 0.646, network: 0.273 },
    { at: 4000, step: 0.0389, copy: 0.018, hash: 0.0916, wave: 0.226, view: 1.9, network: 0.246 },
  ],
});
