// The `t.plain` and `t.custom` fields, which live beside the buffer. In a snapshot all plain fields together are one
// part, and each custom field is another.
import { ByteWriter, DecodeError } from '../bytes.ts';
import type { Cell } from './cell.ts';
import type { Classes, ForeignNames } from './plain/classes.ts';
import { decodePlain } from './plain/decode.ts';
import { encodePlain } from './plain/encode.ts';
import { classNamesOf } from './plain/format.ts';
import { asJson, fieldPath } from './plain/members.ts';
import type { CustomShape, Shape } from './shape.ts';

/** Never changed once made. Null for a custom field that holds nothing. */
export type Part = Uint8Array<ArrayBuffer> | null;

interface Field<Of extends Shape = Shape> {
  readonly names: readonly string[];
  readonly path: string;
  readonly shape: Of;
}

export interface AttachedFields {
  readonly plain: readonly Field[];
  readonly custom: readonly Field<CustomShape>[];
}

export function attachedFieldsOf(root: Shape): AttachedFields {
  const within = (field: Field): Field[] =>
    field.shape.kind !== 'struct'
      ? [field]
      : Object.entries(field.shape.fields).flatMap(([name, shape]) =>
          within({ names: [...field.names, name], path: fieldPath(field.path, name), shape }),
        );
  const fields = within({ names: [], path: '', shape: root });
  return {
    plain: fields.filter(({ shape }) => shape.kind === 'plain'),
    custom: fields.filter((field): field is Field<CustomShape> => field.shape.kind === 'custom'),
  };
}

type Owner = Record<string, unknown> & { readonly $cells: Record<string, Cell> };

function cellOf(state: unknown, { names }: Field): Cell {
  const owner = names.slice(0, -1).reduce((outer, name) => outer[name] as Owner, state as Owner);
  return owner.$cells[names[names.length - 1]];
}

/** One model's custom field. It is loaded when it is first read, since a view may never read it. */
class CustomValue {
  /** What the cell will load. */
  private saved: Part = null;
  /** If not, `save` hands out live or reused memory, which must be copied. Needless copies keep the collector busy. */
  private savesAfresh: boolean | undefined;

  constructor(
    private readonly field: Field<CustomShape>,
    private readonly cell: Cell,
  ) {
    cell.toJSON = () => '(custom)';
  }

  save(): Part {
    const { cell, field } = this;
    if (cell.make) return this.saved;
    if (cell.value === undefined || cell.value === null) return null;
    const bytes = field.shape.save(cell.value);
    if (!(bytes instanceof Uint8Array)) throw new TypeError(`the \`save\` of ${field.path} must return a Uint8Array`);
    this.savesAfresh ??= bytes.buffer !== field.shape.save(cell.value).buffer;
    const isOwn = this.savesAfresh && bytes.constructor === Uint8Array && bytes.length === bytes.buffer.byteLength;
    return isOwn ? (bytes as Uint8Array<ArrayBuffer>) : new Uint8Array(bytes);
  }

  restore(saved: Part): void {
    const { cell } = this;
    const { shape } = this.field;
    const dropped = cell.make ? undefined : cell.value;
    cell.value = undefined;
    if (dropped !== undefined && dropped !== null) shape.free?.(dropped);
    this.saved = saved;
    // A copy, since the game may make the bytes its live state.
    if (saved) cell.make = () => shape.load(saved.slice());
  }
}

/** One model's plain and custom fields. */
export class Attachments {
  private readonly plain: readonly { path: string; cell: Cell }[];
  private readonly custom: readonly CustomValue[];
  private readonly writer = new ByteWriter();

  constructor(
    { plain, custom }: AttachedFields,
    state: unknown,
    private readonly classes: Classes,
    private readonly foreignNames: ForeignNames | undefined,
  ) {
    this.plain = plain.map((field) => ({ path: field.path, cell: cellOf(state, field) }));
    for (const { path, cell } of this.plain) cell.toJSON = () => asJson(path, cell.value);
    this.custom = custom.map((field) => new CustomValue(field, cellOf(state, field)));
  }

  save(): Part[] {
    return [this.savePlain(), ...this.custom.map((value) => value.save())];
  }

  restore([plain, ...custom]: readonly Part[]): void {
    const values = plain ? decodePlain(plain, this.plain.length, (name) => this.prototypeOf(name)) : [];
    for (const [index, { cell }] of this.plain.entries()) cell.value = values[index];
    for (const [index, value] of this.custom.entries()) value.restore(custom[index]);
  }

  release(): void {
    for (const value of this.custom) value.restore(value.save());
  }

  private savePlain(): Part {
    if (this.plain.length === 0) return null;
    const roots = this.plain.map(({ path, cell }) => [path, cell.value] as const);
    return encodePlain(roots, this.classes, this.writer);
  }

  private prototypeOf(name: string): object {
    const prototype = this.classes.prototypeOf(this.foreignNames?.get(name) ?? name);
    if (!prototype) throw new DecodeError(`the state holds an instance of ${name}, which no step here has made`);
    return prototype;
  }
}

/** The classes whose instances a snapshot's parts hold. */
export function classNamesIn([plain]: readonly Part[]): string[] {
  return plain ? classNamesOf(plain) : [];
}
