import { costModel } from '../cost-table.ts';

/** As `zerolag calibrate arena --vary entities=200,1000,4000 --set repeats=2` measured them. */
export const costs = costModel({
  game: 'arena',
  option: 'entities',
  samples: [
    { at: 200, step: 0.00468, copy: 0.00193, hash: 0.0327, wave: 0.136, view: 0.527, network: 0.224 },
    { at: 1000, step: 0.0128, copy: 0.00236, hash: 0.0422, wave: 0.147, view: 0.795, network: 0.168 },
    { at: 4000, step: 0.0535, copy: 0.028, hash: 0.109, wave: 0.177, view: 2.16, network: 0.193 },
  ],
});
