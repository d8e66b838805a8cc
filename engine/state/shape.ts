import type { Declared } from './model.ts';

export interface StructShape {
  kind: 'struct';
  fields: Record<string, Shape>;
}
export interface ListShape {
  kind: 'list';
  item: Shape;
  capacity: number;
}
export interface UnionShape {
  kind: 'union';
  variants: Record<string, StructShape>;
}

/** What a declaration is at run time: plain data, so that it can pass between threads and copies of the engine. */
export type Shape =
  | { kind: 'bool' }
  | { kind: 'int'; bits: 8 | 16 | 32; signed: boolean }
  | { kind: 'fixed' }
  | { kind: 'enum'; values: readonly string[] }
  | { kind: 'string'; maxLength: number }
  | { kind: 'random'; fields: Record<string, Shape> }
  | { kind: 'nullable'; inner: Shape }
  | { kind: 'ignored' }
  | StructShape
  | ListShape
  | UnionShape;

/** `role` names the declaration in the error. */
export function shapeOf(declaration: Declared, role: string): Shape {
  if (typeof (declaration as Partial<Shape> | undefined)?.kind === 'string') return declaration as Shape;
  const remedy =
    typeof declaration === 'function' ? 'call it, as in t.string(16)' : 'use t.i32, t.struct({ … }) or the like';
  throw new TypeError(`${role} is not a declaration: ${remedy}`);
}

function childrenOf(shape: Shape): Shape[] {
  if ('fields' in shape) return Object.values(shape.fields);
  if (shape.kind === 'union') return Object.values(shape.variants);
  if (shape.kind === 'list') return [shape.item];
  return shape.kind === 'nullable' ? [shape.inner] : [];
}

/** Whether the shape is of that kind, or has a part that is. */
export function contains(shape: Shape, kind: Shape['kind']): boolean {
  return shape.kind === kind || childrenOf(shape).some((child) => contains(child, kind));
}

/** The fields that take part in copies, hashes and bytes, in declared order. */
export function storedFields(shape: { fields: Record<string, Shape> }): [string, Shape][] {
  return Object.entries(shape.fields).filter(([, field]) => field.kind !== 'ignored');
}
