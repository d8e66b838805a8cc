/** From what another thread calls a class to what this one does. */
export type ForeignNames = ReadonlyMap<string, string>;

/** The classes whose instances one game has put into plain state on this thread, each under a name of its own. */
export class Classes {
  private readonly names = new Map<object, string>();
  private readonly prototypes = new Map<string, object>();

  /** Those of the classes that the game lists. They are the same on every thread and machine. */
  readonly listedNames: readonly string[];

  constructor(listed: readonly { readonly prototype: object }[] = []) {
    this.listedNames = listed.map(({ prototype }, index) => {
      const [name, hidden] = [`classes[${index}]`, hiddenPartOf(prototype)];
      if (hidden) throw new TypeError(`what ${name} makes ${hidden}, and t.plain cannot copy it`);
      this.names.set(prototype, name);
      this.prototypes.set(name, prototype);
      return name;
    });
  }

  knows(prototype: object): boolean {
    return this.names.has(prototype);
  }

  nameOf(prototype: object): string {
    let name = this.names.get(prototype);
    if (name === undefined) {
      const written = classNameOf(prototype);
      name = this.prototypes.has(written) ? `${written}#${this.names.size}` : written;
      this.names.set(prototype, name);
      this.prototypes.set(name, prototype);
    }
    return name;
  }

  prototypeOf(name: string): object | undefined {
    return this.prototypes.get(name);
  }
}

const classesByGame = new WeakMap<object, Classes>();

export interface ListsClasses {
  readonly classes?: readonly { readonly prototype: object }[];
}

export function classesOf(game: ListsClasses): Classes {
  if (!classesByGame.has(game)) classesByGame.set(game, new Classes(game.classes));
  return classesByGame.get(game) as Classes;
}

export function classNameOf(prototype: object): string {
  return prototype.constructor?.name || 'an unnamed class';
}

/** Why an instance's own properties are not the whole of it. Undefined if they are. */
export function hiddenPartOf(prototype: object): string | undefined {
  const name = classNameOf(prototype);
  for (let link = prototype; link !== null && link !== Object.prototype; link = Object.getPrototypeOf(link)) {
    const source = Object.hasOwn(link, 'constructor') ? Function.prototype.toString.call(link.constructor) : '';
    if (/\{\s*\[native code\]\s*\}$/.test(source) || Object.hasOwn(link, Symbol.toStringTag)) {
      return `is an instance of ${link === prototype ? name : `${name}, which extends ${classNameOf(link)}`}`;
    }
    if (/\bthis\.#/.test(source)) return `is an instance of ${name}, which has #private members`;
  }
  return undefined;
}
