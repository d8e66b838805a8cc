import { least, sum } from 'd3-array';
import type { z } from 'zod';
import { type Path, type Problem, suggest } from './problem.ts';

type Issue = z.core.$ZodIssue;

const KINDS: Record<string, string> = {
  string: 'text',
  number: 'a plain number, with no unit or quotes',
  int: 'a whole number',
  boolean: 'true or false',
  array: 'a list, such as [a, b]',
  object: 'a map, such as { key: value }',
  record: 'a map, such as { key: value }',
};

function remedyOf(issue: z.core.$ZodRawIssue): string | undefined {
  const value = JSON.stringify(issue.input)?.slice(0, 60);
  const counted = issue.origin === 'array';
  switch (issue.code) {
    case 'invalid_type':
      return `${value === undefined ? 'It is missing' : `${value} does not fit`}. Write ${KINDS[issue.expected]}.`;
    case 'invalid_value':
      return `${value} is not known. ${suggest(String(issue.input), issue.values.map(String))}`;
    case 'too_big':
      return counted
        ? `The list is too long. The most is ${issue.maximum}.`
        : `${value} is too much. The most is ${issue.maximum}.`;
    case 'too_small':
      return counted
        ? 'The list is empty. Add an entry, or remove it.'
        : `${value} is too little. The least is ${issue.minimum}.`;
    default:
      return undefined;
  }
}

const unknownKeys = (issue: Issue): number => (issue.code === 'unrecognized_keys' ? issue.keys.length : 0);

function problemsOf(issue: Issue, above: Path): Problem[] {
  const path = [...above, ...(issue.path as Path)];
  if (issue.code === 'unrecognized_keys') return [{ path: [...path, issue.keys[0]], message: issue.message }];
  if (issue.code === 'invalid_union') {
    // The form that the user meant is one whose outermost type fits, and of two maps the one that knows more keys.
    const fitting = issue.errors.filter(([first]) => first.code !== 'invalid_type' || first.path.length > 0);
    const meant = least(fitting, (issues: Issue[]) => sum(issues, unknownKeys));
    if (meant) return meant.flatMap((inner) => problemsOf(inner, path));
  }
  return [{ path, message: issue.message }];
}

/** Checks a value's shape, and words what is wrong with it for a user. */
export function checkShape<Output>(schema: z.ZodType<Output>, value: unknown): { data?: Output; problems: Problem[] } {
  const { data, error } = schema.safeParse(value, { error: remedyOf });
  return { data, problems: error?.issues.flatMap((issue) => problemsOf(issue, [])) ?? [] };
}
