// A window on a list's item stays with its slot. One that is held while its item is removed or moved shows another
// item, alike on every machine, so no comparison of states finds it. Here each window knows when that has happened.
import type { Game } from '../game.ts';
import type { List } from './list.ts';
import { fieldPath } from './plain/members.ts';

type Window = Record<string | symbol, unknown>;

interface Watch {
  readonly proxy: Window;
  /** The path of what has gone: the window's own value, or one that holds it. */
  gone(): string | undefined;
}

const isWindow = (value: unknown): value is Window => typeof value === 'object' && value !== null && '$w' in value;
const isList = (value: Window): value is Window & List<unknown> => '$stride' in value;

/** The same game, but one that throws where it uses such a window. It is far slower. */
export function withWatchedWindows(game: Game): Game {
  const watcher = new Watcher();
  const watched = (state: unknown): unknown => watcher.watch(state, '', undefined, () => true);
  return {
    ...game,
    setup: (state, match) => game.setup(watched(state), match),
    step: (state, commands, context) => game.step(watched(state), commands, context),
    enliven: (state) => game.enliven?.(watched(state)),
    isOver: (state) => game.isOver?.(watched(state)) ?? false,
  };
}

class Watcher {
  /** By window and by proxy, so that two reads of one item are one object. */
  private readonly watches = new WeakMap<object, Watch>();
  /** For each list, how often each slot has lost its item. */
  private readonly losses = new WeakMap<object, Uint32Array>();

  watch(value: unknown, path: string, owner: Watch | undefined, isThere: () => boolean): unknown {
    if (!isWindow(value)) return value;
    const known = this.watches.get(value);
    // An ignored field may hold a proxy, which stays what it is.
    if (known && (known.proxy === value || known.gone() === undefined)) return known.proxy;
    const check = (): void => {
      const gone = watch.gone();
      if (gone === undefined) return;
      throw new Error(
        `${gone} was removed or moved after it was read, and the object that was read now shows what took its place. ` +
          'Copy what you need before the removal, or read it again after',
      );
    };
    const watch: Watch = {
      gone: () => owner?.gone() ?? (isThere() ? undefined : path),
      proxy: new Proxy(value, {
        get: (_, key) => {
          check();
          if (isList(value)) return this.listMember(value, key, path, watch);
          const field = value[key];
          if (typeof field !== 'object') return field;
          return this.watch(field, fieldPath(path, String(key)), watch, () => value[key] === field);
        },
        set: (_, key, field) => {
          check();
          return Reflect.set(value, key, field);
        },
      }),
    };
    this.watches.set(value, watch).set(watch.proxy, watch);
    return watch.proxy;
  }

  private listMember(list: Window & List<unknown>, key: string | symbol, path: string, watch: Watch): unknown {
    const losses = this.losses.get(list) ?? new Uint32Array(list.capacity);
    this.losses.set(list, losses);
    const lose = (from: number, to = list.length): void => {
      for (let slot = from; slot < to; slot++) losses[slot]++;
    };
    const at = (index: number): unknown => {
      const [item, lost] = [list.at(index), losses[index]];
      if (typeof item !== 'object') return item;
      const isThere = (): boolean => index < list.length && losses[index] === lost && list.at(index) === item;
      return this.watch(item, `${path}[${index}]`, watch, isThere);
    };
    switch (key) {
      case 'at':
        return at;
      case 'add':
        return () => (list.add() === undefined ? undefined : at(list.length - 1));
      case 'forEach':
        return (visit: (item: unknown, index: number) => void) =>
          list.forEach((_, index) => void visit(at(index), index));
      case 'findIndex':
        return (test: (item: unknown) => boolean) => {
          let index = 0;
          return list.findIndex(() => test(at(index++)));
        };
      case Symbol.iterator:
        return function* () {
          for (let index = 0; index < list.length; index++) yield at(index);
        };
      case 'removeAt':
        return (index: number) => {
          list.removeAt(index);
          lose(index, list.length + 1);
        };
      case 'swapRemove':
        return (index: number) => {
          list.swapRemove(index);
          for (const slot of [index, list.length]) lose(slot, slot + 1);
        };
      case 'removeWhere':
        return (test: (item: unknown) => boolean) => {
          let index = 0;
          let first = list.length;
          list.removeWhere(() => {
            const isRemoved = test(at(index++));
            if (isRemoved) first = Math.min(first, index - 1);
            return isRemoved;
          });
          lose(first, index);
        };
      case 'clear':
        return () => {
          lose(0);
          list.clear();
        };
      default: {
        const member = list[key];
        if (typeof member === 'function') return member.bind(list);
        return isWindow(member) ? at(Number(key)) : member;
      }
    }
  }
}
