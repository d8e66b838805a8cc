import type { Game } from '../../../engine/internal.ts';
import { describeGameError } from '../../plan/games/index.ts';

/** The functions whose results the language leaves to each engine. */
const INEXACT = /^(a?(sin|cos|tan)h?|atan2|cbrt|exp|expm1|hypot|log|log1p|log2|log10|pow)$/;

type MathFunction = (...operands: number[]) => number;
const math = Math as unknown as Record<string, MathFunction>;

/** Where the caller of `callee` stands. Far cheaper than a stack's text, which is looked up in source maps. */
function callSiteOf(callee: MathFunction): string {
  const { prepareStackTrace, stackTraceLimit } = Error;
  const holder = { stack: '' };
  Error.stackTraceLimit = 1;
  Error.prepareStackTrace = (_, [site]) => `${site?.getLineNumber()}:${site?.getColumnNumber()}`;
  Error.captureStackTrace(holder, callee);
  const site = holder.stack;
  Object.assign(Error, { prepareStackTrace, stackTraceLimit });
  return site;
}

/**
 * Finds the lines on which a game's `setup` or `step` calls one of them. Until `close`, it stands in for them on `Math`,
 * so that a game loaded meanwhile is seen even through `const { pow } = Math`.
 */
export class InexactCalls {
  /** Each as `Math.pow (game.ts, line 3)`. */
  readonly found = new Set<string>();
  private readonly sites = new Set<string>();
  private readonly originals = Object.getOwnPropertyNames(Math)
    .filter((name) => INEXACT.test(name))
    .map((name) => [name, math[name]] as const);
  private isWatching = false;

  constructor() {
    for (const [name, original] of this.originals) {
      const standIn: MathFunction = (...operands) => {
        if (this.isWatching) this.note(name, callSiteOf(standIn));
        return original(...operands);
      };
      math[name] = standIn;
    }
  }

  watched(game: Game): Game {
    const watching = (run: () => void): void => {
      this.isWatching = true;
      run();
      this.isWatching = false;
    };
    return {
      ...game,
      setup: (...given) => watching(() => game.setup(...given)),
      step: (...given) => watching(() => game.step(...given)),
    };
  }

  close(): void {
    this.isWatching = false;
    for (const [name, original] of this.originals) math[name] = original;
  }

  private note(name: string, site: string): void {
    if (this.sites.has(site)) return;
    this.sites.add(site);
    this.found.add(describeGameError({ message: `Math.${name}`, stack: new Error().stack }));
  }
}
