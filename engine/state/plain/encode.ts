import type { ByteWriter } from '../../bytes.ts';
import { type Classes, hiddenPartOf } from './classes.ts';
import { endWithClassNames, LARGEST_INTEGER, Parent, Tag, VIEWS } from './format.ts';
import { type Member, pathTo } from './members.ts';

/** What alike objects share, and is written once. */
interface Form {
  readonly index: number;
  readonly prototype: object | null;
  readonly keys: readonly string[];
}

const RECENT_FORMS = 8;
const { hasOwnProperty: hasOwn } = Object.prototype;
const VIEW_PROTOTYPES: readonly object[] = VIEWS.map(({ prototype }) => prototype);
const REMEDY = 't.plain cannot copy it: keep it in a t.ignored or t.custom field, or store a name in its place';

/** All roots are one graph, so they may share objects. Throws `TypeError`, with the path, on what cannot be copied. */
export function encodePlain(roots: readonly Member[], classes: Classes, writer: ByteWriter): Uint8Array<ArrayBuffer> {
  writer.length = 0;
  return new Encoder(roots, classes, writer).encode();
}

class Encoder {
  private readonly met = new Map<unknown, number>();
  /** Objects whose contents are still to be written. */
  private readonly queue: object[] = [];
  private readonly forms = new Map<string, Form>();
  /** Finds most forms without building their text. */
  private readonly recent: Form[] = [];
  private readonly parents = new Map<object, number>();

  constructor(
    private readonly roots: readonly Member[],
    private readonly classes: Classes,
    private readonly writer: ByteWriter,
  ) {}

  encode(): Uint8Array<ArrayBuffer> {
    const { writer, queue } = this;
    for (const [, value] of this.roots) this.value(value);
    for (let at = 0; at < queue.length; at++) {
      const next = queue[at];
      if (Array.isArray(next) || next instanceof Map || next instanceof Set) this.items(next);
      else this.fields(next as Record<string, unknown>);
    }
    endWithClassNames(
      writer,
      Array.from(this.parents.keys(), (prototype) => this.classes.nameOf(prototype)),
    );
    return writer.take();
  }

  private value(value: unknown): void {
    const { writer } = this;
    if (typeof value === 'number') {
      if ((value | 0) === value && Math.abs(value) <= LARGEST_INTEGER && !Object.is(value, -0)) {
        writer.varint(Tag.firstInteger + ((value << 1) ^ (value >> 31)));
      } else {
        writer.u8(Tag.float);
        writer.f64(value);
      }
    } else if (typeof value === 'boolean') writer.u8(value ? Tag.true : Tag.false);
    else if (value === undefined || value === null) writer.u8(value === null ? Tag.null : Tag.undefined);
    else if (typeof value === 'object' || typeof value === 'string') this.shared(value);
    else if (typeof value === 'bigint') {
      writer.u8(Tag.bigint);
      writer.text(String(value));
    } else this.refuse(value, `is a ${typeof value}`);
  }

  private shared(value: object | string): void {
    const index = this.met.get(value);
    if (index !== undefined) {
      this.head(Tag.again, index);
      return;
    }
    this.met.set(value, this.met.size);
    if (typeof value === 'object') this.object(value);
    else {
      this.writer.u8(Tag.string);
      this.writer.text(value);
    }
  }

  private object(value: object): void {
    const { writer } = this;
    const prototype: object | null = Object.getPrototypeOf(value);
    if (prototype === Array.prototype) {
      const array = value as unknown[];
      this.head(Tag.array, array.length);
      this.queue.push(array);
    } else if (prototype === Map.prototype || prototype === Set.prototype) {
      if (Object.keys(value).length > 0) this.refuse(value, 'has properties beside its entries');
      this.head(prototype === Map.prototype ? Tag.map : Tag.set, (value as Set<unknown>).size);
      this.queue.push(value);
    } else if (prototype === ArrayBuffer.prototype) {
      writer.u8(Tag.buffer);
      writer.blob(new Uint8Array(value as ArrayBuffer));
    } else if (ArrayBuffer.isView(value) && VIEW_PROTOTYPES.includes(prototype as object)) {
      this.head(Tag.view, VIEW_PROTOTYPES.indexOf(prototype as object));
      writer.varint(value.byteOffset);
      writer.varint(value instanceof DataView ? value.byteLength : (value as Uint8Array).length);
      this.shared(value.buffer);
    } else {
      this.form(value, prototype);
      this.queue.push(value);
    }
  }

  /** Writes the object's tag and form. */
  private form(value: object, prototype: object | null): void {
    const { recent } = this;
    for (let at = 0; at < recent.length; at++) {
      if (recent[at].prototype !== prototype || !hasKeys(value, recent[at].keys)) continue;
      this.head(Tag.object, recent[at].index);
      return;
    }
    const keys = Object.keys(value);
    const parent = this.parentOf(value, prototype);
    const text = JSON.stringify([parent, keys]);
    const form = this.forms.get(text) ?? { index: this.forms.size, prototype, keys };
    if (recent.unshift(form) > RECENT_FORMS) recent.pop();
    this.head(Tag.object, form.index);
    if (form.index === this.forms.size) {
      this.checkProperties(value, keys);
      this.forms.set(text, form);
      this.writer.varint(parent);
      this.writer.varint(keys.length);
      for (const key of keys) this.writer.text(key);
    }
  }

  private parentOf(value: object, prototype: object | null): number {
    if (prototype === Object.prototype) return Parent.object;
    if (prototype === null) return Parent.none;
    if (!this.parents.has(prototype)) {
      const hidden = this.classes.knows(prototype) ? undefined : hiddenPartOf(prototype);
      if (hidden) this.refuse(value, hidden);
      this.parents.set(prototype, Parent.firstClass + this.parents.size);
    }
    return this.parents.get(prototype) as number;
  }

  /** Of the first object of each form alone: it would cost more than the rest to ask each one. */
  private checkProperties(value: object, keys: readonly string[]): void {
    if (keys.includes('$w')) this.refuse(value, 'is a window on a declared part of the state');
    if (keys.includes('__wbg_ptr')) this.refuse(value, 'points into the memory of a WebAssembly module');
    for (const key of Reflect.ownKeys(value)) {
      const { enumerable, get, set } = Object.getOwnPropertyDescriptor(value, key) as PropertyDescriptor;
      if (get || set) this.refuse(value, `has a getter or setter of its own, ${String(key)}`);
      if (!enumerable || typeof key === 'symbol') this.refuse(value, `has a hidden property, ${String(key)}`);
    }
  }

  private fields(object: Record<string, unknown>): void {
    for (const key in object) if (hasOwn.call(object, key)) this.value(object[key]);
  }

  private items(container: unknown[] | Map<unknown, unknown> | Set<unknown>): void {
    if (Array.isArray(container)) {
      let present = container.length;
      for (let index = 0; index < container.length; index++) {
        const item = container[index];
        if (item !== undefined || index in container) this.value(item);
        else {
          this.writer.u8(Tag.hole);
          present--;
        }
      }
      if (Object.values(container).length > present) this.refuse(container, 'has properties beside its items');
    } else if (container instanceof Set) for (const item of container) this.value(item);
    else {
      for (const [key, item] of container) {
        this.value(key);
        this.value(item);
      }
    }
  }

  private head(tag: number, number: number): void {
    this.writer.u8(tag);
    this.writer.varint(number);
  }

  private refuse(value: unknown, problem: string): never {
    throw new TypeError(`${pathTo(value, this.roots)} ${problem}. ${REMEDY}`);
  }
}

// V8 runs `for…in` with this very check on its cache of the keys, and allocates nothing.
function hasKeys(object: object, keys: readonly string[]): boolean {
  let count = 0;
  for (const key in object) if (hasOwn.call(object, key) && key !== keys[count++]) return false;
  return count === keys.length;
}
