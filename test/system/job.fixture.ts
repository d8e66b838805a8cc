import { COUNTER_GAME, PING_LOG } from '../../lab/plan/experiment/experiment.fixture.ts';

const FILE = `
game: ../src/game.ts
duration: 2s
network: { trace: ../data/ping.txt }
matrix: { seed: [1, 2, 3] }
thresholds: [cancelRate < 1%]
`;
export const JOB_NAME = 'on $(HOME) "$$" `id`; #1';

export const JOB_FILES = {
  'lab/e.yaml': FILE,
  'src/game.ts': "export { default } from './counter.ts';",
  'src/counter.ts': COUNTER_GAME,
  'data/ping.txt': PING_LOG,
};

export const JOB_EXPERIMENT = ['lab/e.yaml', '--set', `name='${JOB_NAME}'`];
const PLACING = '--shards 2 --image zerolag-job-test --claim results --namespace lab'.split(' ');
export const PRINT_JOB = ['kubernetes', 'job', ...JOB_EXPERIMENT, ...PLACING];
