import type { Command } from 'commander';
import { type JobOptions, shardJob } from '../../tools/cluster/job.ts';
import { toYaml } from '../../tools/cluster/objects.ts';
import { loadTestRun, type TestRunOptions } from '../../tools/cluster/test-run.ts';
import { wholeNumber } from '../option-values.ts';
import { experimentOptions } from '../terminal.ts';

const JOB_EXAMPLE =
  'zerolag kubernetes job experiment.yaml --shards 3 --image my-registry/zerolag --claim results | kubectl create -f -';

const LOAD_EXAMPLE = 'zerolag kubernetes load --matches 400 --parallelism 4 --control relay:7710 --relay relay:7700';

function placed(command: Command): Command {
  return command
    .option('--name <name>', "the objects' name (default: from the experiment)")
    .option('--namespace <name>', "default: kubectl's current one");
}

function defineJob(command: Command): void {
  placed(experimentOptions(command.description("Print an Indexed Job that runs an experiment's shards")))
    .requiredOption('--shards <count>', 'how many parts to split the matrix into', wholeNumber(1))
    .requiredOption('--image <name>', 'an image with `zerolag` on its PATH, as the Dockerfile builds')
    .requiredOption('--claim <name>', 'the PersistentVolumeClaim for the results, which all pods must be able to mount')
    .option('--parallelism <count>', 'the most pods at once (default: all)', wholeNumber(1))
    .option('--cpus <count>', 'cores for each pod', Number, 2)
    .option('--memory <amount>', 'memory for each pod', '4Gi')
    .option(
      '--files-at <dir>',
      "where the image has the experiment's folder (default: the files travel in a ConfigMap)",
    )
    .addHelpText('after', `\nExample:\n  ${JOB_EXAMPLE}`)
    .action(async (file: string, options: JobOptions) => {
      const { objects, folder } = await shardJob(file, options);
      process.stdout.write(toYaml(objects));
      console.error(
        `When the Job has ended, in the claim's root: zerolag merge ${folder}/shard-* --out ${folder}/whole`,
      );
    });
}

function defineLoad(command: Command): void {
  placed(command.description('Print a k6-operator TestRun that loads a running relay'))
    .argument('[file]', 'a load file, as for `zerolag load`')
    .requiredOption('--control <host:port>', "the relay's control service, as pods reach it")
    .requiredOption('--relay <host:port>', "the relay's WebSocket port")
    .option('--tls', 'the relay uses TLS')
    .option('--token-secret <name>', "a Secret whose key `token` is the relay's control token")
    .option('--parallelism <count>', 'how many pods share the matches', wholeNumber(1), 1)
    .option('--image <name>', "k6's image (default: the operator's)")
    .option('--matches <count>', 'the most matches at once', wholeNumber(1))
    .option('--duration <time>', 'the length of the load')
    .option('--profile <name>', 'ramp, spike or soak')
    .addHelpText('after', `\nExample:\n  ${LOAD_EXAMPLE}`)
    .action(async (file: string | undefined, options: TestRunOptions) => {
      const { objects, warnings } = await loadTestRun(file, options);
      process.stdout.write(toYaml(objects));
      for (const warning of warnings) console.error(`Warning: ${warning}`);
    });
}

export function define(command: Command): void {
  command
    .description('Print Kubernetes objects that run a matrix, or a load test, on a cluster')
    .addHelpText('after', `\nExamples:\n  ${JOB_EXAMPLE}\n  ${LOAD_EXAMPLE}`);
  defineJob(command.command('job'));
  defineLoad(command.command('load'));
}
