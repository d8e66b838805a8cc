import { posix, relative, sep } from 'node:path';
import { InputError } from '../../exit.ts';
import { type Experiment, type LoadOptions, loadExperiment } from '../../plan/experiment/experiment.ts';
import { commandOf } from '../../run/run.ts';
import { carriedFiles } from './carried-files.ts';
import { checkCount, checkName, literal, type Metadata, metadataOf, type Placement } from './objects.ts';

export interface JobOptions extends Omit<LoadOptions, 'varied'>, Placement {
  readonly shards: number;
  /** It has `zerolag` on its PATH. */
  readonly image: string;
  /** The PersistentVolumeClaim that every shard writes to. */
  readonly claim: string;
  readonly parallelism?: number;
  readonly cpus: number;
  readonly memory: string;
  /** Where the image has the experiment's folder. Without it, the files travel in a ConfigMap. */
  readonly filesAt?: string;
}

/** The pod's working folder. The command's paths are relative to it. */
const HOME = '/zerolag';
const RESULTS = 'results';
const FILES = 'experiment';
const CONTAINER = 'shard';

const isGuest = ({ browser }: { browser?: string }): boolean => browser === 'guest';

/** How the pod comes by the experiment. */
interface Delivery {
  readonly file: string;
  readonly baseDir: string;
  readonly objects: object[];
  readonly volumes: object[];
  readonly mounts: object[];
}

async function inConfigMap(file: string, experiment: Experiment, metadata: Metadata): Promise<Delivery> {
  const carried = await carriedFiles(file, experiment);
  // A key cannot hold a slash, so each file has a number, and the volume puts it in its place.
  const files = [...carried.files].map(([path, content], index) => ({ key: `file-${index}`, path, content }));
  const binaryData = Object.fromEntries(files.map(({ key, content }) => [key, content.toString('base64')]));
  return {
    file: posix.join(FILES, carried.experiment),
    baseDir: posix.join(FILES, carried.baseDir),
    objects: [{ apiVersion: 'v1', kind: 'ConfigMap', metadata, immutable: true, binaryData }],
    volumes: [
      { name: FILES, configMap: { name: metadata.name, items: files.map(({ key, path }) => ({ key, path })) } },
    ],
    mounts: [{ name: FILES, mountPath: posix.join(HOME, FILES), readOnly: true }],
  };
}

function inImage(file: string, { baseDir }: Experiment, filesAt: string): Delivery {
  if (!posix.isAbsolute(filesAt)) throw new InputError(`--files-at ${filesAt}: Write an absolute path in the image.`);
  const inside = posix.join(filesAt, relative(baseDir, file).replaceAll(sep, '/'));
  return { file: inside, baseDir: filesAt, objects: [], volumes: [], mounts: [] };
}

function containerOf(delivery: Delivery, name: string, options: JobOptions): object {
  const { shards, image, cpus, memory } = options;
  // The user's text is only in the arguments, which the shell passes on unread. Kubernetes counts indexes from 0.
  const script = `n=$((JOB_COMPLETION_INDEX + 1)) && exec zerolag "$@" --shard "$n/${shards}" --out "${RESULTS}/${name}/shard-$n"`;
  const baseDir = delivery.baseDir === posix.dirname(delivery.file) ? undefined : delivery.baseDir;
  const run = [...commandOf(delivery.file, { ...options, baseDir }), '--workers', String(cpus), '--resume'];
  // Requests equal to limits: a neighbour on the node must not take the CPU from a match in real time.
  const resources = { cpu: String(cpus), memory };
  return {
    name: CONTAINER,
    image,
    workingDir: HOME,
    command: ['sh', '-c', script, 'sh'],
    args: run.map(literal),
    resources: { requests: resources, limits: resources },
    securityContext: { allowPrivilegeEscalation: false, capabilities: { drop: ['ALL'] } },
    volumeMounts: [...delivery.mounts, { name: RESULTS, mountPath: posix.join(HOME, RESULTS) }],
  };
}

function jobOf(delivery: Delivery, metadata: Metadata, options: JobOptions): object {
  const onExit = (code: number, action: string): object => ({
    action,
    onExitCodes: { containerName: CONTAINER, operator: 'In', values: [code] },
  });
  const evicted = { action: 'Ignore', onPodConditions: [{ type: 'DisruptionTarget', status: 'True' }] };
  return {
    apiVersion: 'batch/v1',
    kind: 'Job',
    metadata,
    spec: {
      completionMode: 'Indexed',
      completions: options.shards,
      parallelism: options.parallelism ?? options.shards,
      backoffLimitPerIndex: 2,
      // Bad input is the same in every shard, and a failed threshold the same in every try. Anything else resumes.
      podFailurePolicy: { rules: [evicted, onExit(2, 'FailJob'), onExit(1, 'FailIndex')] },
      template: {
        metadata: { labels: metadata.labels },
        spec: {
          restartPolicy: 'Never',
          automountServiceAccountToken: false,
          securityContext: {
            runAsNonRoot: true,
            runAsUser: 1000,
            fsGroup: 1000,
            seccompProfile: { type: 'RuntimeDefault' },
          },
          containers: [containerOf(delivery, metadata.name, options)],
          volumes: [...delivery.volumes, { name: RESULTS, persistentVolumeClaim: { claimName: options.claim } }],
        },
      },
    },
  };
}

function checkOptions({ cells }: Experiment, { shards, parallelism, cpus, memory, claim, image }: JobOptions): void {
  checkCount('--shards', shards, 10_000);
  if (shards > cells.length)
    throw new InputError(`--shards ${shards}: The experiment has ${cells.length} cells. Use at most that many.`);
  checkCount('--parallelism', parallelism ?? shards, shards);
  checkCount('--cpus', cpus, 256);
  checkName('--claim', claim, 253);
  if (!/^\d+(\.\d+)?[MG]i?$/.test(memory))
    throw new InputError(`--memory ${memory}: Write an amount such as 2Gi or 512Mi.`);
  if (!/^\S+$/.test(image)) throw new InputError('--image: Write the name of an image, with no space in it.');
  if (cells.some(({ runner }) => runner === 'docker')) {
    throw new InputError('A pod has no Docker engine for the docker runner. Use --runner sim or --runner browser.');
  }
}

/** An Indexed Job with a pod for each shard, after the ConfigMap that it needs. `folder` is on the claim. */
export async function shardJob(file: string, options: JobOptions): Promise<{ objects: object[]; folder: string }> {
  const experiment = await loadExperiment(file, options);
  checkOptions(experiment, options);
  for (const { index, runner } of experiment.cells) {
    if (runner === 'sim' || !(await experiment.cell(index)).planOfAnyKind(0).players.some(isGuest)) continue;
    throw new InputError('No device can reach a pod. Remove `browser: guest`, or use `zerolag run --host`.');
  }
  const metadata = metadataOf(options, experiment.name, experiment.fingerprint);
  const { filesAt } = options;
  const delivery =
    filesAt === undefined ? await inConfigMap(file, experiment, metadata) : inImage(file, experiment, filesAt);
  return { objects: [...delivery.objects, jobOf(delivery, metadata, options)], folder: metadata.name };
}
