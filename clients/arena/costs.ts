import { costModel } from '../cost-table.ts';

/** As `zerolag calibrate arena --vary entities=200,1000,2000 --set repeats=3` measured them. */
export const costs = costModel({
  game: 'arena',
  option: 'entities',
  samples: [
    { at: 200, step: 0.00245, copy: 0.00104, hash: 0.0433, wave: 0.0984, view: 0.452, network: 0.413 },
    { at: 1000, step: 0.0114, copy: 0.00444, hash: 0.0549, wave: 0.12, view: 0.847, network: 0.431 },
    { at: 2000, step: 0.0355, copy: 0.0108, hash: 0.0632, wave: 0.108, view: 1.27, network: 0.432 },
  ],
});
