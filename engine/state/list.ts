import type { Declared, ValueOf } from './model.ts';
import { placedFields, sizeOf } from './placement.ts';
import { shapeOf } from './shape.ts';

/** A list in the state. An item is a window on its slot: after a removal it shows whatever is there now. */
export interface List<Item, Plain = Item> extends Iterable<Item> {
  readonly length: number;
  readonly capacity: number;
  /** For the hottest loops: the state's buffer, in which the items lie from `start` on as `wordLayout` says. */
  readonly words: Int32Array;
  readonly start: number;
  /** Throws `RangeError` outside the length. */
  at(index: number): Item;
  /** Copies a value over an item. */
  set(index: number, value: Item | Plain): void;
  /** Appends an item of zeros and returns it; `undefined` if the list is full. */
  add(): Item | undefined;
  /** Appends a copy of the value; `false` if the list is full. */
  push(value: Item | Plain): boolean;
  /** Keeps the order, by moving all later items down. */
  removeAt(index: number): void;
  /** Moves the last item into the gap. */
  swapRemove(index: number): void;
  /** Keeps the order, in one pass. `test` must not add or remove items. */
  removeWhere(test: (item: Item) => boolean): void;
  clear(): void;
  /** −1 if no item passes. */
  findIndex(test: (item: Item) => boolean): number;
  forEach(visit: (item: Item, index: number) => void): void;
}

/**
 * A field of item `i` is `list.words[list.start + i * stride + offsets.name]`. Only `t.i32` fields have offsets:
 * every word is a valid one, so a raw loop over the items cannot store what the accessors would refuse.
 */
export function wordLayout<D extends Declared, Name extends keyof ValueOf<D> & string>(
  item: D,
  ...names: Name[]
): { stride: number; offsets: Record<Name, number> } {
  const shape = shapeOf(item, "wordLayout's first argument");
  const fields = shape.kind === 'struct' ? placedFields(shape) : [];
  const offsets = names.map((name) => {
    const field = fields.find((candidate) => candidate.name === name);
    if (field?.shape.kind === 'int' && field.shape.bits === 32 && field.shape.signed) return [name, field.offset];
    throw new TypeError(`"${name}" is not a t.i32 field of this struct: reach it through at()`);
  });
  return { stride: sizeOf(shape), offsets: Object.fromEntries(offsets) };
}

/** Changes no index, since a state is smaller. It tells the compiler so, which then drops a loop's overflow checks. */
export const WORD_INDEX_MASK = 0xffffff;

/** What all lists share. The generated subclass adds the methods of hot loops, so that each has its own inline caches. */
export abstract class BufferList<Item> {
  constructor(
    /** The buffer, whose word at `$o` is the length. Generated code reads these by name. */
    protected readonly $w: Int32Array,
    protected readonly $o: number,
    protected readonly $first: number,
    protected readonly $stride: number,
    readonly capacity: number,
  ) {}

  get start(): number {
    return this.$first & WORD_INDEX_MASK;
  }

  abstract at(index: number): Item;
  /** Writes a slot whatever the length. */
  protected abstract $put(index: number, value: Item): void;

  set(index: number, value: Item): void {
    this.$check(index);
    this.$put(index, value);
  }

  add(): Item | undefined {
    const index = this.$w[this.$o];
    if (index >= this.capacity) return undefined;
    // Game code may have written through an item that it held past its removal.
    this.$zero(index, index + 1);
    this.$w[this.$o] = index + 1;
    return this.at(index);
  }

  push(value: Item): boolean {
    const index = this.$w[this.$o];
    if (index >= this.capacity) return false;
    this.$put(index, value);
    this.$w[this.$o] = index + 1;
    return true;
  }

  removeAt(index: number): void {
    const length = this.$check(index);
    this.$move(index + 1, index, length - index - 1);
    this.$truncate(length - 1);
  }

  swapRemove(index: number): void {
    const length = this.$check(index);
    this.$move(length - 1, index, 1);
    this.$truncate(length - 1);
  }

  removeWhere(test: (item: Item) => boolean): void {
    let kept = 0;
    for (let index = 0; index < this.$w[this.$o]; index++) {
      if (test(this.at(index))) continue;
      if (kept < index) this.$move(index, kept, 1);
      kept++;
    }
    this.$truncate(kept);
  }

  clear(): void {
    this.$truncate(0);
  }

  findIndex(test: (item: Item) => boolean): number {
    for (let index = 0; index < this.$w[this.$o]; index++) if (test(this.at(index))) return index;
    return -1;
  }

  toJSON(): Item[] {
    return Array.from({ length: this.$w[this.$o] }, (_, index) => this.at(index));
  }

  protected $outside(index: number): never {
    throw new RangeError(`there is no item ${index} in a list of ${this.$w[this.$o]}`);
  }

  /** Returns the length. */
  private $check(index: number): number {
    const length = this.$w[this.$o];
    return index >>> 0 === index && index < length ? length : this.$outside(index);
  }

  private $move(from: number, to: number, count: number): void {
    const start = this.$first + from * this.$stride;
    this.$w.copyWithin(this.$first + to * this.$stride, start, start + count * this.$stride);
  }

  private $zero(from: number, to: number): void {
    const end = this.$first + to * this.$stride;
    for (let word = this.$first + from * this.$stride; word < end; word++) this.$w[word] = 0;
  }

  private $truncate(length: number): void {
    this.$zero(length, this.$w[this.$o]);
    this.$w[this.$o] = length;
  }
}

function indexOf(key: string | symbol): number | undefined {
  return typeof key === 'string' && String(Number(key)) === key ? Number(key) : undefined;
}

// Only what a list lacks gets this far, so its own members pay nothing: `list[0]` works as on an array, and no other
// property can be added, to live outside the state.
const lackingMembers: ProxyHandler<object> = {
  get(target, key, list: List<unknown>) {
    const index = indexOf(key);
    if (index === undefined) return Reflect.get(target, key, list);
    return index >>> 0 === index && index < list.length ? list.at(index) : undefined;
  },
  set(target, key, value, list: List<unknown>) {
    const index = indexOf(key);
    if (index === undefined) {
      if (key === 'capacity' || String(key).startsWith('$')) return Reflect.set(target, key, value, list);
      throw new TypeError(`a list has no property "${String(key)}": declare it as a field beside the list`);
    }
    if (index !== list.length || !list.push(value)) list.set(index, value);
    return true;
  },
};
Object.setPrototypeOf(BufferList.prototype, new Proxy({}, lackingMembers));
