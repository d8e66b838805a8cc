import { ByteReader, DecodeError } from '../../bytes.ts';
import { classNamesOf, Tag, VIEWS, valuesOf } from './format.ts';

interface Form {
  readonly prototype: object | null;
  readonly keys: readonly string[];
  /** An assignment to one of the keys could run an inherited setter, as that of `__proto__` would. */
  readonly hidesInherited: boolean;
}

const HOLE = Symbol('hole');

/** New objects for the `count` roots that `encodePlain` wrote. Throws `DecodeError` on damaged bytes. */
export function decodePlain(bytes: Uint8Array, count: number, prototypeOf: (name: string) => object): unknown[] {
  const parents = [Object.prototype, null, ...classNamesOf(bytes).map(prototypeOf)];
  return new Decoder(new ByteReader(valuesOf(bytes)), parents).decode(count);
}

class Decoder {
  private readonly met: unknown[] = [];
  /** Objects whose contents are still to be read, each followed by its form or its size. */
  private readonly queue: unknown[] = [];
  private readonly forms: Form[] = [];

  constructor(
    private readonly reader: ByteReader,
    private readonly parents: readonly (object | null)[],
  ) {}

  decode(count: number): unknown[] {
    const { queue } = this;
    const roots = Array.from({ length: count }, () => this.value());
    for (let at = 0; at < queue.length; at += 2) {
      const formOrSize = queue[at + 1] as Form | number;
      if (typeof formOrSize === 'number') this.items(queue[at] as unknown[], formOrSize);
      else this.fields(queue[at] as Record<string, unknown>, formOrSize);
    }
    this.reader.expectEnd();
    return roots;
  }

  private value(): unknown {
    const tag = this.reader.varint();
    const folded = tag - Tag.firstInteger;
    return folded >= 0 ? (folded >> 1) ^ -(folded & 1) : this.other(tag);
  }

  private other(tag: number): unknown {
    const { reader } = this;
    switch (tag) {
      case Tag.float:
        return reader.f64();
      case Tag.object: {
        const form = this.form();
        return this.unfilled(form.prototype === Object.prototype ? {} : Object.create(form.prototype), form);
      }
      case Tag.again:
        return this.met[reader.varint(this.met.length - 1)];
      case Tag.undefined:
        return undefined;
      case Tag.null:
        return null;
      case Tag.false:
        return false;
      case Tag.true:
        return true;
      case Tag.string:
        return this.meet(reader.text());
      case Tag.array:
        return this.unfilled([], reader.varint(reader.remaining));
      case Tag.hole:
        return HOLE;
      case Tag.map:
        return this.unfilled(new Map(), reader.varint(reader.remaining));
      case Tag.set:
        return this.unfilled(new Set(), reader.varint(reader.remaining));
      case Tag.buffer:
        return this.meet(new Uint8Array(reader.view(reader.varint())).buffer);
      case Tag.view:
        return this.view();
      default:
        return orDamaged(() => BigInt(reader.text()));
    }
  }

  private meet<Value>(value: Value): Value {
    this.met.push(value);
    return value;
  }

  private unfilled(object: object, formOrSize: Form | number): object {
    this.queue.push(object, formOrSize);
    return this.meet(object);
  }

  private form(): Form {
    const { reader, forms } = this;
    const index = reader.varint(forms.length);
    if (index === forms.length) {
      const prototype = this.parents[reader.varint(this.parents.length - 1)];
      const keys = Array.from({ length: reader.varint(reader.remaining) }, () => reader.text());
      forms.push({ prototype, keys, hidesInherited: keys.some((key) => prototype !== null && key in prototype) });
    }
    return forms[index];
  }

  private view(): unknown {
    const { reader, met } = this;
    const index = met.push(undefined) - 1;
    const View = VIEWS[reader.varint(VIEWS.length - 1)] as new (of: ArrayBuffer, at: number, size: number) => unknown;
    const [offset, length, buffer] = [reader.varint(), reader.varint(), this.value()];
    if (!(buffer instanceof ArrayBuffer)) throw new DecodeError('a typed array has no memory');
    met[index] = orDamaged(() => new View(buffer, offset, length));
    return met[index];
  }

  private fields(object: Record<string, unknown>, { keys, hidesInherited }: Form): void {
    for (let index = 0; index < keys.length; index++) {
      const value = this.value();
      if (!hidesInherited) object[keys[index]] = value;
      else Object.defineProperty(object, keys[index], { value, writable: true, enumerable: true, configurable: true });
    }
  }

  private items(container: unknown[] | Map<unknown, unknown> | Set<unknown>, size: number): void {
    for (let index = 0; index < size; index++) {
      const value = this.value();
      if (!Array.isArray(container)) {
        if (container instanceof Set) container.add(value);
        else container.set(value, this.value());
      } else if (value === HOLE) container.length++;
      else container.push(value);
    }
  }
}

function orDamaged<Value>(make: () => Value): Value {
  try {
    return make();
  } catch (cause) {
    throw new DecodeError('a plain value is damaged', { cause });
  }
}
