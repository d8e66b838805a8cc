import { costModel } from '../cost-table.ts';

/** As `zerolag calibrate arena --vary entities=200,1000,2000 --set repeats=3` measured them. */
export const costs = costModel({
  game: 'arena',
  option: 'entities',
  samples: [
    { at: 200, step: 0.00512, copy: 0.00239, hash: 0.0391, wave: 0.0763, view: 0.387, network: 0.206 },
    { at: 1000, step: 0.0194, copy: 0.00874, hash: 0.0377, wave: 0.0532, view: 0.718, network: 0.215 },
    { at: 2000, step: 0.0291, copy: 0.0149, hash: 0.0554, wave: 0.0774, view: 1.34, network: 0.219 },
  ],
});
