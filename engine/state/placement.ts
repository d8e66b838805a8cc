// Where values lie in the buffer, in 32-bit words. A fixed number or a float is a double, so whatever holds one starts
// on an even word and has an even size.
// A list, union or nullable starts with a word for its length, variant or presence.
import { contains, isOutside, type Shape, storedFields } from './shape.ts';

export interface PlacedField {
  name: string;
  shape: Shape;
  offset: number;
}

export function isWide(shape: Shape): boolean {
  return contains(shape, 'fixed') || contains(shape, 'float');
}

/** Whether its size follows from a list's capacity, which generated code must not spell out. */
export function isElastic(shape: Shape): boolean {
  return contains(shape, 'list');
}

export function headerSize(shape: Shape): number {
  return isWide(shape) ? 2 : 1;
}

function alignedFor(shape: Shape, words: number): number {
  return isWide(shape) ? words + (words % 2) : words;
}

/** Fields with lists go last, so that the others have constant offsets; wide ones first, so that little is padded. */
function place(shape: { fields: Record<string, Shape> }): { fields: PlacedField[]; end: number } {
  const rank = (field: Shape): number => (isElastic(field) ? 2 : 0) + (isWide(field) ? 0 : 1);
  let end = 0;
  const fields = storedFields(shape)
    .sort(([, a], [, b]) => rank(a) - rank(b))
    .map(([name, field]) => {
      const offset = alignedFor(field, end);
      end = offset + sizeOf(field);
      return { name, shape: field, offset };
    });
  return { fields, end };
}

/** In declared order. */
export function placedFields(shape: { fields: Record<string, Shape> }): PlacedField[] {
  const names = Object.keys(shape.fields);
  return place(shape).fields.sort((a, b) => names.indexOf(a.name) - names.indexOf(b.name));
}

export function sizeOf(shape: Shape): number {
  if (isOutside(shape)) return 0;
  switch (shape.kind) {
    case 'bool':
    case 'int':
    case 'enum':
      return 1;
    case 'fixed':
    case 'float':
      return 2;
    case 'bytes':
      return 1 + Math.ceil(shape.capacity / 4);
    case 'string':
      return 1 + Math.ceil(shape.maxLength / 2);
    case 'struct':
    case 'random':
      return alignedFor(shape, place(shape).end);
    case 'list':
      return headerSize(shape) + shape.capacity * sizeOf(shape.item);
    case 'nullable':
      return headerSize(shape) + sizeOf(shape.inner);
    case 'union':
      return alignedFor(shape, headerSize(shape) + Math.max(...Object.values(shape.variants).map(sizeOf)));
  }
}
