import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, isAbsolute, join, relative, sep } from 'node:path';
import { InputError } from '../../exit.ts';
import { packagePath } from '../../package-root.ts';

const FILES = ['game.ts', 'experiment.yaml', '.github/workflows/netcode.yml'];
const INSTALLED = 'node_modules/zerolag-lab';

export interface Scaffolded {
  /** A file that was there already is kept as it is. */
  readonly files: readonly { readonly name: string; readonly isNew: boolean }[];
  /** Whether the folder has the package as a dependency, which `npx`, editors and the workflow rely on. */
  readonly hasPackage: boolean;
  /** Where package.json takes the package from, if that is a place on this machine, which a CI service lacks. */
  readonly localSource: string | undefined;
}

function writeIfAbsent(path: string, text: string): boolean {
  try {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, text, { flag: 'wx' });
    return true;
  } catch (error) {
    const { code, syscall, message } = error as NodeJS.ErrnoException;
    if (code === 'EEXIST' && syscall === 'open') return false;
    throw new InputError(`${path} could not be written (${message}). Mend that and run \`zerolag init\` again.`);
  }
}

function localSourceIn(folder: string): string | undefined {
  const path = join(folder, 'package.json');
  const text = existsSync(path) ? readFileSync(path, 'utf8') : '';
  const [, source, scheme, place] = /"zerolag-lab"\s*:\s*"((git\+file:|file:|link:)([^"]*))"/.exec(text) ?? [];
  const isInProject = scheme !== 'git+file:' && !isAbsolute(place ?? '') && !/^(\.\.|~)/.test(place);
  return isInProject ? undefined : source;
}

/** Writes a game, an experiment and a CI workflow into a folder. */
export function scaffold(folder: string): Scaffolded {
  const hasPackage = existsSync(join(folder, INSTALLED));
  const schemaFolder = hasPackage ? INSTALLED : relative(folder, packagePath()).replaceAll(sep, '/') || '.';
  const files = FILES.map((name) => {
    const template = readFileSync(packagePath('lab/tools/init/scaffold', name), 'utf8');
    const text = template.replace(`$schema=${INSTALLED}`, () => `$schema=${schemaFolder}`);
    return { name, isNew: writeIfAbsent(join(folder, name), text) };
  });
  return { files, hasPackage, localSource: localSourceIn(folder) };
}
