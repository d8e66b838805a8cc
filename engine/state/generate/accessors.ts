// The classes through which game code sees the buffer. All of a model's objects are made once, with its state.
// An object knows the buffer as `$w` (words) and `$f` (doubles), and its place in them as `$o` and `$p`.
import { WORD_INDEX_MASK } from '../list.ts';
import { headerSize, isElastic, isWide, type PlacedField, placedFields } from '../placement.ts';
import { isOutside, type ListShape, type Shape, type StructShape } from '../shape.ts';
import { Path, type Program, propertyKey, quote } from './program.ts';
import { fromCell, isScalar, store, toCell } from './words.ts';

/** How an object reaches one of its values: statements for its constructor, and an expression that reads it. */
interface Access {
  setUp: string[];
  get: string;
}

/** `offset` is an expression of the constructor's `o`. */
function accessTo(program: Program, shape: Shape, offset: string, slot: string): Access {
  const body = `${offset} + ${headerSize(shape)}`;
  const holding = (object: string): Access => ({ setUp: [`${slot} = ${object};`], get: slot });
  const word = `${program.words}[${slot}o]`;
  const place = `${slot}o = ${offset};`;
  if (isScalar(shape)) {
    return {
      setUp: [place],
      get: fromCell(program, shape, isWide(shape) ? `${program.doubles}[${slot}o >> 1]` : word),
    };
  }
  if (isOutside(shape)) return holding('undefined');
  switch (shape.kind) {
    case 'bytes':
      return {
        setUp: [place, `${slot} = undefined;`],
        get: `(${slot} = bytesAt(${program.words}, ${slot}o, ${shape.capacity}, ${slot}))`,
      };
    case 'string':
      return {
        setUp: [place, `${slot} = "";`],
        get: `(${slot} = readText(${program.words}, ${slot}o, ${shape.maxLength}, ${slot}))`,
      };
    case 'random':
      return holding(`new BufferRandom(w, ${offset})`);
    case 'struct':
      return holding(`new ${structClass(program, shape)}(k, w, f, ${offset})`);
    case 'list':
      return holding(`new ${listClass(program, shape)}(k, w, f, ${offset})`);
    case 'nullable': {
      const inner = accessTo(program, shape.inner, body, `${slot}n`);
      return { setUp: [place, ...inner.setUp], get: `${word} === 0 ? null : ${inner.get}` };
    }
    case 'union': {
      const variants = Object.entries(shape.variants).map(
        ([tag, variant]) => `new ${structClass(program, variant, tag)}(k, w, f, ${body})`,
      );
      return { setUp: [place, `${slot} = [${variants.join(', ')}];`], get: `${slot}[${word}]` };
    }
  }
}

/** Statements that overwrite the words at `offset` with `value`. */
function assignment(program: Program, shape: Shape, offset: string, path: Path): string {
  const size = program.size(shape);
  return `${isElastic(shape) ? 'const k = this.$k;\n' : ''}const { w, f } = beginDraft(${size});
${store(program, shape, '0', 'value', path)}
commitDraft(${program.words}, ${offset}, ${size});`;
}

function property(name: string, get: string, set: string): string {
  return `get ${propertyKey(name)}() { return ${get}; }\nset ${propertyKey(name)}(value) { ${set} }`;
}

/**
 * Pinned code gives each scalar of a struct its own window on the buffer, shifted by the field's offset. All have the
 * same length and the same index, so V8 checks the bounds once for an object, and not once for each field.
 */
function scalarCell(program: Program, owner: StructShape, field: PlacedField): string {
  const wide = isWide(field.shape);
  const [buffer, place, unit] = wide ? [program.doubles, 'this.$p', 2] : [program.words, 'this.$o', 1];
  const offset = field.offset / unit;
  if (!program.isPinned) return `${buffer}[${program.offset(place, { ...field, offset })}]`;
  const alike = placedFields(owner).filter(({ shape }) => isScalar(shape) && isWide(shape) === wide);
  const spare = Math.max(...alike.map((other) => other.offset / unit)) - offset;
  const window = `${buffer}.subarray(${offset}, ${buffer}.length - ${spare})`;
  return `${program.define('window', field.shape, (name) => `const ${name} = ${window};`, window)}[${place}]`;
}

/** `tag` makes it a variant of a union. */
export function structClass(program: Program, shape: StructShape, tag?: string): string {
  const source = (name: string): string => {
    const setUp: string[] = [];
    const members = placedFields(shape).map((field, index) => {
      if (isScalar(field.shape)) {
        const cell = scalarCell(program, shape, field);
        return property(
          field.name,
          fromCell(program, field.shape, cell),
          `${cell} = ${toCell(program, field.shape, 'value')};`,
        );
      }
      const access = accessTo(program, field.shape, program.offset('o', field), `this.$${index}`);
      setUp.push(...access.setUp);
      const set = assignment(program, field.shape, program.offset('this.$o', field), new Path().field(field.name));
      return property(field.name, access.get, set);
    });
    for (const [key, field] of Object.entries(shape.fields)) {
      if (field.kind !== 'ignored') continue;
      const slot = `this.$${members.length}`;
      setUp.push(`${slot} = undefined;`);
      members.push(property(key, slot, `${slot} = value;`));
    }
    const attached = attachedNames(shape);
    if (attached.length > 0) {
      setUp.push(`this.$cells = { ${attached.map((key) => `${propertyKey(key)}: new Cell()`).join(', ')} };`);
    }
    for (const key of attached) {
      const cell = `this.$cells[${quote(key)}].value`;
      members.push(property(key, cell, `${cell} = value;`));
    }
    // A misspelt field would otherwise live outside the state. Pinned code, which is there for speed, would lose 2%.
    if (!program.isPinned) setUp.push('Object.preventExtensions(this);');
    if (tag !== undefined) members.push(`get tag() { return ${quote(tag)}; }`);
    if (!('toJSON' in shape.fields)) members.push(toJson(shape, tag));
    return `var ${name}Calls = 0;
var ${name} = class {
constructor(k, w, f, o) {
${[...placeOf(shape), ...setUp].join('\n')}
for (; ${name}Calls < ${WARM_UP_CALLS}; ${name}Calls++) { ${useOfEachField(shape)} }
}
${members.join('\n')}
};`;
  };
  return program.define('Struct', shape, source, JSON.stringify(tag));
}

/**
 * V8 inlines no function that has hardly run, and one call that is left in a loop's rare branch slows all of the loop.
 * So a class's first object, whose words are still zero, uses each accessor this often.
 */
const WARM_UP_CALLS = 100;

function useOfEachField(shape: StructShape): string {
  return placedFields(shape)
    .map(({ name, shape }) => `this[${quote(name)}]${isScalar(shape) ? ` = this[${quote(name)}]` : ''};`)
    .join(' ');
}

function attachedNames({ fields }: StructShape): string[] {
  return Object.keys(fields).filter((name) => fields[name].kind === 'plain' || fields[name].kind === 'custom');
}

/** Only what the object needs: small items share cache lines. */
function placeOf(shape: StructShape): string[] {
  const hasDoubles = Object.values(shape.fields)
    .map((field) => (field.kind === 'nullable' ? field.inner : field))
    .some((field) => isScalar(field) && isWide(field));
  return [
    'this.$w = w;\nthis.$o = o;',
    ...(hasDoubles ? ['this.$f = f;\nthis.$p = o >> 1;'] : []),
    ...(isElastic(shape) ? ['this.$k = k;'] : []),
  ];
}

function toJson(shape: StructShape, tag?: string): string {
  const gameFields = placedFields(shape).filter(({ name }) => !name.startsWith('$'));
  const names = [...(tag === undefined ? [] : ['tag']), ...gameFields.map((field) => field.name)];
  const properties = [
    ...names.map((name) => `${propertyKey(name)}: this[${quote(name)}]`),
    ...attachedNames(shape).map((name) => `${propertyKey(name)}: this.$cells[${quote(name)}]`),
  ];
  return `toJSON() { return { ${properties.join(', ')} }; }`;
}

/** A struct of one field, `value`, which gives any shape a place to be read and assigned. */
export function boxClass(program: Program, shape: Shape): string {
  return structClass(program, { kind: 'struct', fields: { value: shape } });
}

function itemAccess(program: Program, item: Shape): Access & { put: string } {
  if (isScalar(item)) {
    const cell = isWide(item)
      ? `${program.doubles}[(this.$first >> 1) + index]`
      : `${program.words}[this.$first + index]`;
    const put = `${cell} = ${toCell(program, item, 'value')};`;
    return { setUp: ['this.$f = f;'], get: fromCell(program, item, cell), put };
  }
  const itemClass = item.kind === 'struct' ? structClass(program, item) : boxClass(program, item);
  return {
    setUp: [
      'this.$k = k;\nthis.$items = [];',
      `for (let index = 0; index < this.capacity; index++) this.$items.push(new ${itemClass}(k, w, f, this.$first + index * this.$stride));`,
    ],
    get: item.kind === 'struct' ? 'this.$items[index]' : 'this.$items[index].value',
    put: assignment(program, item, 'this.$first + index * this.$stride', new Path()),
  };
}

function listClass(program: Program, shape: ListShape): string {
  return program.define('List', shape, (name) => {
    const { setUp, get, put } = itemAccess(program, shape.item);
    return `${cursorClass(`${name}Cursor`)}
var ${name} = class extends BufferList {
constructor(k, w, f, o) {
super(w, o, o + ${headerSize(shape)}, ${program.size(shape.item)}, ${program.capacity(shape)});
this.$idle = null;
${setUp.join('\n')}
}
get words() { return ${program.words}; }
get length() { return ${program.words}[this.$o] & ${WORD_INDEX_MASK}; }
at(index) {
if (index >>> 0 !== index || index >= ${program.words}[this.$o]) this.$outside(index);
return ${get};
}
$put(index, value) {
${put}
}
forEach(visit) { for (let index = 0; index < ${program.words}[this.$o]; index++) visit(${get}, index); }
[Symbol.iterator]() {
const cursor = this.$idle ?? new ${name}Cursor(this);
this.$idle = cursor.nextIdle;
cursor.index = 0;
cursor.done = false;
return cursor;
}
};`;
  });
}

/** An iterator that is its own result and returns to its list when the loop ends, so that `for…of` allocates nothing. */
function cursorClass(name: string): string {
  return `var ${name} = class {
constructor(list) { this.list = list; this.index = 0; this.done = false; this.nextIdle = null; }
get value() { return this.done ? undefined : this.list.at(this.index - 1); }
next() { return this.index++ < this.list.length ? this : this.return(); }
return() {
if (!this.done) { this.done = true; this.nextIdle = this.list.$idle; this.list.$idle = this; }
return this;
}
};`;
}
