/** Where a struct keeps a plain or custom field. */
export class Cell {
  /** Makes the value when it is next read. */
  make: (() => unknown) | undefined = undefined;
  toJSON: () => unknown = () => undefined;
  private held: unknown = undefined;

  get value(): unknown {
    if (this.make) this.value = this.make();
    return this.held;
  }

  set value(value: unknown) {
    this.make = undefined;
    this.held = value;
  }
}
