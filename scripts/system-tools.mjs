// The programs that the system tests call by name, from conda-forge, kept outside the checkout.
import { delimiter, join } from 'node:path';
import which from 'which';
import { cacheFolder, run } from './set-up.mjs';

const PACKAGE_OF_PROGRAM = {
  k6: 'k6',
  deno: 'deno',
  actionlint: 'actionlint',
  etcd: 'etcd',
  'kube-apiserver': 'kubernetes-server',
};

const isInstalled = (program) => which.sync(program, { nothrow: true }) !== null;

/** Puts the programs on this process's PATH, installing them if one is missing. */
export function provideSystemTools() {
  const prefix = cacheFolder('tools');
  process.env.PATH += delimiter + join(prefix, 'bin');
  const missing = Object.keys(PACKAGE_OF_PROGRAM).filter((program) => !isInstalled(program));
  if (missing.length === 0) return;

  const installer = ['micromamba', 'mamba', 'conda'].find(isInstalled);
  const options = ['--quiet', '--yes', '--prefix', prefix, '--override-channels', '--channel', 'conda-forge'];
  if (!installer || run(installer, ['create', ...options, ...Object.values(PACKAGE_OF_PROGRAM)]) !== 0) {
    console.error(`The system tests need ${missing.join(', ')}. Put them on the PATH, or micromamba to install them.`);
    process.exit(2);
  }
}
