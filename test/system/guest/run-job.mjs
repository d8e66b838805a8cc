// Does with Docker what a Kubernetes node would do with a Job: its image, user, volumes and command, for each index.
import { chmodSync, chownSync, cpSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { execa } from 'execa';
import { packagePath } from '../../../dist/lab/package-root.js';

function layOut({ configMap: projected }, folder, configMap, { fsGroup }) {
  mkdirSync(folder);
  for (const { key, path } of projected?.items ?? []) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), Buffer.from(configMap.binaryData[key], 'base64'));
  }
  chownSync(folder, 0, fsGroup);
  chmodSync(folder, 0o2775);
}

function optionsOf({ securityContext: { runAsUser, fsGroup }, containers: [container] }, volumes) {
  return [
    ...['--rm', '--network=none', '--security-opt=no-new-privileges'],
    ...[`--user=${runAsUser}`, `--group-add=${fsGroup}`, `--workdir=${container.workingDir}`],
    ...container.securityContext.capabilities.drop.map((name) => `--cap-drop=${name}`),
    ...container.volumeMounts.map(
      ({ name, mountPath, readOnly }) => `--volume=${join(volumes, name)}:${mountPath}:${readOnly ? 'ro' : 'rw'}`,
    ),
  ];
}

/** Builds the Dockerfile under the Job's image name, runs these indexes, and copies the volumes to `out`. */
export async function runJob([configMap, job], indexes, out) {
  const pod = job.spec.template.spec;
  const [{ image, command, args }] = pod.containers;
  const base = process.env.ZEROLAG_BASE_IMAGE ? [`--build-arg=BASE=${process.env.ZEROLAG_BASE_IMAGE}`] : [];
  const docker = execa({ all: true, reject: false });
  const ended = [await docker`docker build --tag ${image} ${base} ${packagePath()}`];
  // Not in the current folder, whose files the guest cannot give to another user.
  const volumes = mkdtempSync(join(tmpdir(), 'zerolag-pod-'));
  for (const volume of pod.volumes) layOut(volume, join(volumes, volume.name), configMap, pod.securityContext);
  const [program, ...words] = [...command, ...args].map((word) => word.replaceAll('$$', '$'));
  for (const index of indexes) {
    const options = [...optionsOf(pod, volumes), `--env=JOB_COMPLETION_INDEX=${index}`, `--entrypoint=${program}`];
    ended.push(await docker`docker run ${options} ${image} ${words}`);
  }
  cpSync(volumes, out, { recursive: true });
  rmSync(volumes, { recursive: true });
  await docker`docker rmi ${image}`;
  return ended;
}
