import { isElastic, type PlacedField, sizeOf } from '../placement.ts';
import { runtime } from '../runtime.ts';
import type { ListShape, Shape } from '../shape.ts';

/** Users' text enters generated code through here alone. It is also safe inside a script element. */
export function quote(text: string): string {
  return JSON.stringify(text).replace(
    /[<\u2028\u2029]/g,
    (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}

/** The way to a value, as game code would write it, for messages. List indices are known only when the code runs. */
export class Path {
  constructor(
    private readonly prefix = '',
    private readonly text = '',
  ) {}

  field(name: string): Path {
    if (!/^[A-Za-z_]\w*$/.test(name)) return new Path(this.prefix, `${this.text}[${JSON.stringify(name)}]`);
    return new Path(this.prefix, this.text === '' ? name : `${this.text}.${name}`);
  }

  item(index: string): Path {
    return new Path(`${this.prefix}${quote(`${this.text}[`)} + ${index} + `, ']');
  }

  /** An expression that gives the text. */
  toString(): string {
    return this.prefix + quote(this.text);
  }
}

/**
 * Source being generated: the body of a function of `runtime`. Numbers that follow from capacities stay out of it, in
 * `sizes`, which the code knows as `k`. One module and one set of classes therefore serve all capacities.
 */
export class Program {
  readonly sizes: number[] = [];
  private readonly definitions: string[] = [];
  private readonly names = new Map<string, string>();
  private nameCount = 0;
  /** How an accessor names the buffer's words and doubles. */
  readonly words: string;
  readonly doubles: string;

  /** Pinned code serves the one buffer that is passed to it as `W` and `F`. */
  constructor(readonly isPinned = false) {
    this.words = isPinned ? 'W' : 'this.$w';
    this.doubles = isPinned ? 'F' : 'this.$f';
  }

  /** A name not used before. */
  name(stem: string): string {
    return `${stem}${this.nameCount++}`;
  }

  /** Adds a top-level definition. Shapes that are alike share one, which keeps code that handles both monomorphic. */
  define(stem: string, shape: Shape, source: (name: string) => string, variant = ''): string {
    const key = JSON.stringify([stem, shape, variant]);
    const known = this.names.get(key);
    if (known) return known;
    const name = this.name(stem);
    this.definitions.push(source(name));
    // Sharing these would make the source depend on whether two capacities are equal.
    if (!isElastic(shape)) this.names.set(key, name);
    return name;
  }

  /** The name of an array of an enum's values. */
  values(shape: Shape & { kind: 'enum' }): string {
    return this.define('values', shape, (name) => `var ${name} = [${shape.values.map(quote).join(', ')}];`);
  }

  capacity(shape: ListShape): string {
    return this.lookUp(shape.capacity);
  }

  size(shape: Shape): string {
    return isElastic(shape) ? this.lookUp(sizeOf(shape)) : String(sizeOf(shape));
  }

  offset(base: string, field: PlacedField): string {
    if (isElastic(field.shape)) return `${base} + ${this.lookUp(field.offset)}`;
    return field.offset === 0 ? base : `${base} + ${field.offset}`;
  }

  finish(members: string[]): string {
    // `var`, since each use of a `const` from a method costs a check that counts against inlining.
    const imports = `var { ${Object.keys(runtime).join(', ')} } = runtime;`;
    return ["'use strict';", imports, ...this.definitions, `return {\n${members.join(',\n')}\n};`].join('\n');
  }

  private lookUp(size: number): string {
    return `k[${this.sizes.push(size) - 1}]`;
  }
}

/** A `switch` over the variants of a union. */
export function switchOver(subject: string, cases: [label: string, body: string][], otherwise = ''): string {
  const branches = cases.map(([label, body]) => `case ${label}: {\n${body}\nbreak;\n}`);
  return `switch (${subject}) {\n${branches.join('\n')}\n${otherwise && `default: ${otherwise}\n`}}`;
}

/** A name in a class or an object literal, where these two would have a meaning of their own unless computed. */
export function propertyKey(name: string): string {
  return name === '__proto__' || name === 'constructor' ? `[${quote(name)}]` : quote(name);
}
