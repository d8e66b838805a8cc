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

/** How a value that the engine cannot look into is copied. */
export interface Custom<Value> {
  /** All that decides its future. Equal values must give equal bytes, since these are hashed. */
  save(value: Value): Uint8Array;
  /** A new value, which shares nothing with any other. */
  load(bytes: Uint8Array<ArrayBuffer>): Value;
  /** Called for each value that the engine drops. */
  free?(value: Value): void;
}
export interface CustomShape extends Custom<unknown> {
  kind: 'custom';
}

/** What a declaration is at run time: plain objects, so that it can pass between copies of the engine. */
export type Shape =
  | { kind: 'bool' }
  | { kind: 'int'; bits: 8 | 16 | 32; signed: boolean }
  | { kind: 'fixed' }
  | { kind: 'float'; bits: 32 | 64 }
  | { kind: 'bytes'; capacity: number }
  | { kind: 'enum'; values: readonly string[] }
  | { kind: 'string'; maxLength: number }
  | { kind: 'random'; fields: Record<string, Shape> }
  | { kind: 'nullable'; inner: Shape }
  | { kind: 'ignored' }
  | { kind: 'plain' }
  | CustomShape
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

/** The kinds whose values are JavaScript's own, and take no room in the buffer. */
export const OUTSIDE_KINDS = ['ignored', 'plain', 'custom'] as const;

export function isOutside(shape: Shape): shape is Shape & { kind: (typeof OUTSIDE_KINDS)[number] } {
  return OUTSIDE_KINDS.some((kind) => kind === shape.kind);
}

/** The fields that lie in the buffer, in declared order. */
export function storedFields(shape: { fields: Record<string, Shape> }): [string, Shape][] {
  return Object.entries(shape.fields).filter(([, field]) => !isOutside(field));
}
