import { stringify } from 'yaml';
import { InputError } from '../../exit.ts';

/** What every generated object is given. */
export interface Placement {
  readonly name?: string;
  readonly namespace?: string;
}

export interface Metadata {
  readonly name: string;
  readonly namespace?: string;
  readonly labels: Record<string, string>;
}

/** Leaves room for what Kubernetes and k6-operator append, within the 63 characters of a label. */
const LONGEST_NAME = 48;
const NAME = /^[a-z0-9]([a-z0-9-]*[a-z0-9])?$/;

export function checkName(option: string, name: string, longest = 63): string {
  if (name.length <= longest && name.split('.').every((part) => NAME.test(part))) return name;
  throw new InputError(`${option} ${name}: Use at most ${longest} lower-case letters, digits and inner hyphens.`);
}

export function checkCount(option: string, count: number, most: number): number {
  if (Number.isInteger(count) && count >= 1 && count <= most) return count;
  throw new InputError(`${option}: Write a whole number from 1 to ${most}.`);
}

/** The default name ends in `digest`, so that another experiment never meets this one's objects or shards. */
export function metadataOf({ name, namespace }: Placement, title: string, digest: string): Metadata {
  const words =
    title
      .toLowerCase()
      .slice(0, 28)
      .match(/[a-z0-9]+/g) ?? [];
  if (name?.includes('.')) throw new InputError(`--name ${name}: A pod's name takes no dot. Use a hyphen.`);
  return {
    name: checkName('--name', name ?? ['zerolag', ...words, digest.slice(0, 8)].join('-'), LONGEST_NAME),
    namespace: namespace === undefined ? undefined : checkName('--namespace', namespace),
    labels: { 'app.kubernetes.io/name': 'zerolag-lab' },
  };
}

/** Kubernetes would read `$(NAME)` in an argument as a reference, and `$$` as one `$`. */
export function literal(text: string): string {
  return text.replaceAll('$', () => '$$');
}

/** Kubernetes reads YAML 1.1, in which a bare `on` or `1:30` is not text. */
export function toYaml(objects: readonly object[]): string {
  return objects
    .map((object) => stringify(object, { version: '1.1', lineWidth: 0, aliasDuplicateObjects: false }))
    .join('---\n');
}
