// Turns generated source into code: from a module written ahead of time if one was imported, else at run time.
import { hashText } from './hash.ts';
import { type Memory, runtime } from './runtime.ts';

type Factory = (given: typeof runtime, words?: Int32Array, doubles?: Float64Array) => unknown;

/** On the global object, so that a generated module imports nothing and serves every copy of the engine. */
const REGISTRY = 'zerolag.generated';

const loaded = new Map<string, unknown>();

/** Taken from the source itself, so that a module made for other declarations or by another release is never used. */
function keyOf(source: string): string {
  return `${source.length.toString(36)}-${hashText(source).toString(36)}`;
}

function factoryOf(source: string): Factory {
  const registry = (globalThis as Record<symbol, Map<string, Factory> | undefined>)[Symbol.for(REGISTRY)];
  try {
    return registry?.get(keyOf(source)) ?? (new Function('runtime', 'W', 'F', source) as Factory);
  } catch (cause) {
    if (cause instanceof SyntaxError) throw cause;
    const remedy = registry
      ? 'the generated module does not match these declarations. Run `zerolag codegen` again.'
      : 'no generated module was imported. Run `zerolag codegen`, and import what it writes before the game.';
    throw new Error(`Code cannot be generated here (a Content Security Policy forbids eval), and ${remedy}`, { cause });
  }
}

/** The same source always gives the same classes and functions. */
export function loadSource<Code>(source: string): Code {
  if (!loaded.has(source)) loaded.set(source, factoryOf(source)(runtime));
  return loaded.get(source) as Code;
}

/** New classes each time, for this buffer alone. */
export function loadPinned<Code>(source: string, { w, f }: Memory): Code {
  return factoryOf(source)(runtime, w, f) as Code;
}

export function moduleOf(sources: string[]): string {
  return [
    '// Written by `zerolag codegen`. Do not edit. Import it before the game.',
    `const registry = (globalThis[Symbol.for('${REGISTRY}')] ??= new Map());`,
    ...[...new Set(sources)].map((source) => `registry.set('${keyOf(source)}', (runtime, W, F) => {\n${source}\n});`),
    'export {};\n',
  ].join('\n');
}
