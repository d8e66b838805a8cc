// Plain values to bytes and back: fields in declared order, with no names and no padding.
import { EPSILON, MAX } from '../../fixed/arithmetic.ts';
import { isOutside, type Shape, storedFields } from '../shape.ts';
import { check, oneOf, rangeOf } from './checks.ts';
import { Path, Program, propertyKey, quote, switchOver } from './program.ts';

export function generateCodec(shape: Shape): { source: string; sizes: number[] } {
  const program = new Program();
  const source = program.finish([
    `write(k, writer, value) {\n${write(program, shape, 'value', new Path())}\n}`,
    `read(k, reader) {\nlet value;\n${read(program, shape, 'value', new Path())}\nreturn value;\n}`,
  ]);
  return { source, sizes: program.sizes };
}

function write(program: Program, shape: Shape, expression: string, path: Path): string {
  const value = program.name('value');
  return `const ${value} = ${expression};\n${check(program, shape, value, path)}\n${writeChecked(program, shape, value, path)}`;
}

function writeChecked(program: Program, shape: Shape, value: string, path: Path): string {
  if (isOutside(shape)) return '';
  switch (shape.kind) {
    case 'bool':
      return `writer.u8(${value} ? 1 : 0);`;
    case 'int':
      if (shape.bits === 8) return `writer.u8(${value} & 255);`;
      return `writer.${shape.signed ? 'signed' : 'varint'}(${value});`;
    case 'fixed':
      return `writer.signed(toFixed(${value}) * ${1 / EPSILON});`;
    case 'float':
      return `writer.f${shape.bits}(${value});`;
    case 'bytes':
      return `writer.varint(${shape.capacity} - ${value}.length);\nwriter.bytes(${value});`;
    case 'enum':
      return `writer.varint(${program.values(shape)}.indexOf(${value}));`;
    case 'string':
      return `writer.text(${value});`;
    case 'struct':
    case 'random':
      return storedFields(shape)
        .map(([name, field]) => write(program, field, `${value}[${quote(name)}]`, path.field(name)))
        .join('\n');
    case 'list': {
      const index = program.name('index');
      const item = write(program, shape.item, `${value}.at(${index})`, path.item(index));
      return `writer.varint(${value}.length);\nfor (let ${index} = 0; ${index} < ${value}.length; ${index}++) {\n${item}\n}`;
    }
    case 'nullable':
      return `writer.u8(${value} == null ? 0 : 1);\nif (${value} != null) {\n${write(program, shape.inner, value, path)}\n}`;
    case 'union':
      return switchOver(
        `${value}.tag`,
        Object.entries(shape.variants).map(([tag, variant], index) => [
          quote(tag),
          `writer.varint(${index});\n${writeChecked(program, variant, value, path)}`,
        ]),
        `refuse(${path.field('tag')}, ${oneOf(Object.keys(shape.variants))}, ${value}.tag);`,
      );
  }
}

/** Statements that leave the value in the variable `target`. */
function read(program: Program, shape: Shape, target: string, path: Path): string {
  const within = (limit: string): string => `if (${limit}) damaged(${path});`;
  if (isOutside(shape)) return '';
  switch (shape.kind) {
    case 'bool':
      return `${target} = reader.varint(1) === 1;`;
    case 'int': {
      const [min, max] = rangeOf(shape);
      if (shape.bits === 8) return `${target} = reader.u8()${shape.signed ? ' << 24 >> 24' : ''};`;
      return `${target} = reader.${shape.signed ? 'signed' : 'varint'}();\n${within(`${target} < ${min} || ${target} > ${max}`)}`;
    }
    case 'fixed':
      return `${target} = reader.signed() / ${1 / EPSILON};\n${within(`Math.abs(${target}) > ${MAX}`)}`;
    case 'float':
      return `${target} = reader.f${shape.bits}();`;
    case 'bytes':
      return `${target} = reader.bytes(${shape.capacity} - reader.varint(${shape.capacity}));`;
    case 'enum':
      return `${target} = ${program.values(shape)}[reader.varint(${shape.values.length - 1})];`;
    case 'string':
      return `${target} = reader.text(${shape.maxLength});`;
    case 'struct':
    case 'random':
      return readFields(program, storedFields(shape), target, path, []);
    case 'list': {
      const [index, item] = [program.name('index'), program.name('item')];
      return `${target} = [];
for (let ${index} = 0, length = reader.varint(${program.capacity(shape)}); ${index} < length; ${index}++) {
let ${item};
${read(program, shape.item, item, path.item(index))}
${target}.push(${item});
}`;
    }
    case 'nullable':
      return `${target} = null;\nif (reader.varint(1) === 1) {\n${read(program, shape.inner, target, path)}\n}`;
    case 'union': {
      const variants = Object.entries(shape.variants);
      return switchOver(
        `reader.varint(${variants.length - 1})`,
        variants.map(([tag, variant], index) => [
          String(index),
          readFields(program, storedFields(variant), target, path, [`tag: ${quote(tag)}`]),
        ]),
      );
    }
  }
}

function readFields(program: Program, fields: [string, Shape][], target: string, path: Path, tag: string[]): string {
  const properties = [...tag];
  const statements = fields.map(([name, field]) => {
    const local = program.name('field');
    properties.push(`${propertyKey(name)}: ${local}`);
    return `let ${local};\n${read(program, field, local, path.field(name))}`;
  });
  return [...statements, `${target} = { ${properties.join(', ')} };`].join('\n');
}
