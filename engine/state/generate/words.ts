// Plain values to the buffer and back. The generated code knows the buffer as `w` (words) and `f` (doubles).
import { headerSize, isWide, placedFields } from '../placement.ts';
import { isOutside, type Shape, type StructShape } from '../shape.ts';
import { check, oneOf } from './checks.ts';
import { type Path, type Program, propertyKey, quote, switchOver } from './program.ts';

const SCALAR_KINDS = ['bool', 'int', 'fixed', 'float', 'enum'] as const;

export type Scalar = Shape & { kind: (typeof SCALAR_KINDS)[number] };

export function isScalar(shape: Shape): shape is Scalar {
  return SCALAR_KINDS.some((kind) => kind === shape.kind);
}

/** The value that `cell`, an element of the buffer, stands for. */
export function fromCell(program: Program, shape: Scalar, cell: string): string {
  if (shape.kind === 'bool') return `${cell} !== 0`;
  if (shape.kind === 'enum') return `${program.values(shape)}[${cell}]`;
  return shape.kind === 'int' && shape.bits === 32 && !shape.signed ? `${cell} >>> 0` : cell;
}

/** What the buffer holds for `value`. */
export function toCell(program: Program, shape: Scalar, value: string): string {
  switch (shape.kind) {
    case 'bool':
      return `${value} ? 1 : 0`;
    case 'fixed':
      return `toFixed(${value})`;
    case 'float':
      return shape.bits === 32 ? `Math.fround(toFloat(${value}))` : `toFloat(${value})`;
    case 'enum': {
      const cases = shape.values.map((name, index) => `case ${quote(name)}: return ${index};`).join('\n');
      const otherwise = `refuse("", ${oneOf(shape.values)}, value);`;
      return `${program.define('indexOf', shape, (name) => `function ${name}(value) {\nswitch (value) {\n${cases}\n}\n${otherwise}\n}`)}(${value})`;
    }
    case 'int': {
      const spare = 32 - shape.bits;
      if (spare === 0) return value;
      return shape.signed ? `${value} << ${spare} >> ${spare}` : `${value} & ${-1 >>> spare}`;
    }
  }
}

function cellAt(shape: Scalar, offset: string): string {
  return isWide(shape) ? `f[(${offset}) >> 1]` : `w[${offset}]`;
}

/** An expression for the plain value at `offset`. */
export function load(program: Program, shape: Shape, offset: string): string {
  if (isScalar(shape)) return fromCell(program, shape, cellAt(shape, offset));
  const body = `${offset} + ${headerSize(shape)}`;
  if (isOutside(shape)) return 'undefined';
  switch (shape.kind) {
    case 'bytes':
      return `bytesAt(w, ${offset}, ${shape.capacity})`;
    case 'string':
      return `readText(w, ${offset}, ${shape.maxLength}, "")`;
    case 'struct':
    case 'random':
      return `{ ${loadFields(program, shape, offset)} }`;
    case 'list': {
      const index = program.name('index');
      const item = load(program, shape.item, `${body} + ${index} * ${program.size(shape.item)}`);
      return `Array.from({ length: Math.min(w[${offset}], ${program.capacity(shape)}) }, (_, ${index}) => (${item}))`;
    }
    case 'nullable':
      return `w[${offset}] === 0 ? null : ${load(program, shape.inner, body)}`;
    case 'union':
      return Object.entries(shape.variants)
        .map(([tag, variant]) => `{ tag: ${quote(tag)}, ${loadFields(program, variant, body)} }`)
        .reduceRight((others, variant, index) => `w[${offset}] === ${index} ? ${variant} : ${others}`);
  }
}

function loadFields(program: Program, shape: Pick<StructShape, 'fields'>, offset: string): string {
  return placedFields(shape)
    .map((field) => `${propertyKey(field.name)}: ${load(program, field.shape, program.offset(offset, field))}`)
    .join(', ');
}

/** Statements that copy a value, plain or from a state, into words that are zero. */
export function store(program: Program, shape: Shape, offset: string, expression: string, path: Path): string {
  const value = program.name('value');
  // Integers wrap, as they do when stored one by one; but a missing one is a mistake.
  const guard =
    shape.kind === 'int'
      ? `if (typeof ${value} !== "number") refuse(${path}, "a number", ${value});`
      : check(program, shape, value, path);
  return `const ${value} = ${expression};\n${guard}\n${storeChecked(program, shape, offset, value, path)}`;
}

function storeChecked(program: Program, shape: Shape, offset: string, value: string, path: Path): string {
  if (isScalar(shape)) return `${cellAt(shape, offset)} = ${toCell(program, shape, value)};`;
  const body = `${offset} + ${headerSize(shape)}`;
  if (isOutside(shape)) return '';
  switch (shape.kind) {
    case 'bytes':
      return `w[${offset}] = ${shape.capacity} - ${value}.length;\nbytesAt(w, ${offset}, ${shape.capacity}).set(${value});`;
    case 'string':
      return `writeText(w, ${offset}, ${value});`;
    case 'struct':
    case 'random':
      return placedFields(shape)
        .map((field) => {
          const part = `${value}[${quote(field.name)}]`;
          return store(program, field.shape, program.offset(offset, field), part, path.field(field.name));
        })
        .join('\n');
    case 'list': {
      const index = program.name('index');
      const slot = `${body} + ${index} * ${program.size(shape.item)}`;
      const item = store(program, shape.item, slot, `${value}.at(${index})`, path.item(index));
      return `w[${offset}] = ${value}.length;\nfor (let ${index} = 0; ${index} < ${value}.length; ${index}++) {\n${item}\n}`;
    }
    case 'nullable':
      return `if (${value} != null) {\nw[${offset}] = 1;\n${store(program, shape.inner, body, value, path)}\n}`;
    case 'union':
      return switchOver(
        `${value}.tag`,
        Object.entries(shape.variants).map(([tag, variant], index) => [
          quote(tag),
          `w[${offset}] = ${index};\n${storeChecked(program, variant, body, value, path)}`,
        ]),
        `refuse(${path.field('tag')}, ${oneOf(Object.keys(shape.variants))}, ${value}.tag);`,
      );
  }
}
