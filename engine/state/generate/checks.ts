import { MAX } from '../../fixed/arithmetic.ts';
import { isOutside, type Shape } from '../shape.ts';
import { type Path, type Program, quote } from './program.ts';

export function rangeOf({ bits, signed }: Shape & { kind: 'int' }): [min: number, max: number] {
  const count = bits === 32 ? 4294967296 : 1 << bits;
  return signed ? [-count / 2, count / 2 - 1] : [0, count - 1];
}

export function oneOf(names: readonly string[]): string {
  return quote(`one of ${names.map((name) => JSON.stringify(name)).join(', ')}`);
}

/** A statement that throws `RangeError` if `value` does not fit the shape. It does not look at the value's parts. */
export function check(program: Program, shape: Shape, value: string, path: Path): string {
  const unless = (test: string, expected: string, shown = value): string =>
    `if (!(${test})) refuse(${path}, ${expected}, ${shown});`;
  if (isOutside(shape)) return '';
  switch (shape.kind) {
    case 'bool':
      return unless(`typeof ${value} === "boolean"`, '"true or false"');
    case 'int': {
      const [min, max] = rangeOf(shape);
      const test = `Number.isInteger(${value}) && ${value} >= ${min} && ${value} <= ${max}`;
      return unless(test, `"a whole number from ${min} to ${max}"`);
    }
    case 'fixed':
      return unless(
        `typeof ${value} === "number" && Math.abs(${value}) <= ${MAX}`,
        `"a number from -${MAX} to ${MAX}"`,
      );
    case 'float':
      return unless(`typeof ${value} === "number"`, '"a number"');
    case 'bytes':
      return [
        unless(`${value} instanceof Uint8Array || Array.isArray(${value})`, '"a Uint8Array"'),
        unless(`${value}.length <= ${shape.capacity}`, `"${shape.capacity} bytes or fewer"`, `${value}.length`),
      ].join('\n');
    case 'enum':
      return unless(`${program.values(shape)}.includes(${value})`, oneOf(shape.values));
    case 'string': {
      const test = `typeof ${value} === "string" && ${value}.length <= ${shape.maxLength}`;
      return unless(test, `"a string of length ${shape.maxLength} or less"`);
    }
    case 'list': {
      const capacity = program.capacity(shape);
      return [
        unless(`typeof ${value} === "object" && typeof ${value}?.at === "function"`, '"a list"'),
        unless(`${value}.length <= ${capacity}`, `"a list of length " + ${capacity} + " or less"`, `${value}.length`),
      ].join('\n');
    }
    case 'struct':
    case 'random':
    case 'union':
      return unless(`typeof ${value} === "object" && ${value} !== null`, '"an object"');
    case 'nullable':
      return '';
  }
}
