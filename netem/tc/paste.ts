// What people paste around netem's arguments: a whole command, a few lines of a script, or the output of `tc qdisc show`.
import { SettingError } from '../setting-error.ts';

/** What may stand before `tc` on its line: a prompt, and programs that only say where it runs. */
const LAUNCHER =
  /^(?:\S*[$#>] ?)?(?:(?:sudo|doas|ssh|nsenter|ip netns exec|(?:docker|podman|kubectl)(?: compose)? exec)\b.*)?$/;
const TC = /^(?:\S*\/)?tc$/;
const SILENCED = /\s(?:[12&]?>\s*(?:\/dev\/null|&1)|\|\|\s*(?:true|:))(?=[\s;]|$)/g;
const SETS = /^(add|change|replace)$/;
const ONLY_NETEM = 'Give the netem line alone. For a rate, add it there, as in "delay 35ms rate 2mbit".';

/** A command or a line of `show`, from the word after `tc`. Lines that begin neither go on with the one above. */
function statementsOf(text: string): { leading: string[]; statements: string[][] } {
  const lines = text.replace(/\\\s+/g, ' ').split(/[\r\n]+/);
  const isPrompt = lines.every((line) => /^\s*(#|qdisc\s|$)/.test(line));
  const leading: string[] = [];
  const statements: string[][] = [];
  for (const line of lines) {
    // `# tc …` is a root's prompt where no other line could set the link, and else a remark.
    const bare = (isPrompt ? line.replace(/^\s*#\s*(?=(?:sudo\s+)?tc\s)/, '') : line).replace(/(^|\s)#.*/, '');
    for (const part of bare.replace(SILENCED, '').split(/&&|;(?=\s*$|.*\btc\s)|\s(?=sudo\s+tc\s)/)) {
      const words = part.split(/\s+/).filter((word) => word !== '');
      const at = words.findIndex((word) => TC.test(word));
      const isLaunched = at >= 0 && LAUNCHER.test(words.slice(0, at).join(' '));
      for (const [index, word] of words.entries()) {
        if (isLaunched && index < at) continue;
        const current = statements.at(-1);
        const isObject = current?.every((before) => before.startsWith('-'));
        if (TC.test(word)) statements.push([]);
        else if (word === 'qdisc' && !isObject) statements.push([word]);
        else (current ?? leading).push(word);
      }
    }
  }
  return { leading, statements };
}

/** The words after those that say where a qdisc sits, which mean nothing to one player's link. */
function afterPlace(words: string[], warnings: string[]): string[] {
  let at = 0;
  while (/^(root|dev|parent|handle|refcnt)$/.test(words[at])) {
    if (words[at] === 'parent')
      warnings.push(`What its parent ${words[at + 1]} does is not in the text, and is left out.`);
    at += words[at] === 'root' ? 1 : 2;
  }
  return words.slice(at);
}

/** Netem's arguments in one statement; null for one that only clears or shows what was there. */
function argumentsIn(statement: string[], warnings: string[]): string[] | null {
  const [object, verb = 'show', ...rest] = statement.filter((word, at) => at > 1 || !/^-(s|d|p)\w*$/.test(word));
  const refuse = (what: string): SettingError =>
    new SettingError(
      `"${statement.join(' ').slice(0, 100)}" does not set up netem, and its ${what} cannot be used. ${ONLY_NETEM}`,
    );
  if (object !== 'qdisc') throw refuse(object ?? 'tc');
  if (/^(del|delete|show|list|ls)$/.test(verb)) {
    const [stray] = afterPlace(rest, []).filter((word) => word !== 'netem');
    if (stray) throw refuse(`word "${stray}"`);
    return null;
  }
  const isShown = /^[\da-f]+:$/.test(rest[0]);
  if (!isShown && !SETS.test(verb)) throw refuse(`word "${verb}"`);
  const [kind, ...words] = isShown ? [verb, ...afterPlace(rest.slice(1), warnings)] : afterPlace(rest, warnings);
  if (kind !== 'netem') throw refuse(kind ?? 'qdisc');
  return words;
}

/** Netem's own arguments. Every other word of the text is known to have no bearing on the link, or is refused. */
export function netemWordsIn(text: string, warnings: string[]): string[] {
  const { leading, statements } = statementsOf(text);
  if (statements.length === 0) {
    const placed = afterPlace(SETS.test(leading[0]) ? leading.slice(1) : leading, warnings);
    return placed[0] === 'netem' ? placed.slice(1) : leading;
  }
  if (leading.length > 0) {
    throw new SettingError(
      `"${leading.join(' ').slice(0, 60)}" stands before the tc command, and cannot be used. ${ONLY_NETEM}`,
    );
  }
  const all = statements.map((statement) => argumentsIn(statement, warnings));
  const [words, second] = all.filter((found) => found !== null);
  if (!words)
    throw new SettingError('This tc command does not set up netem. Give a netem command, or just its arguments.');
  if (second) throw new SettingError('There is more than one netem. Give one, or one each as `up` and `down`.');
  if (statements.slice(all.indexOf(words) + 1).some(([, verb]) => verb?.startsWith('del'))) {
    throw new SettingError(`"tc qdisc del" takes netem away again. ${ONLY_NETEM}`);
  }
  return words;
}
